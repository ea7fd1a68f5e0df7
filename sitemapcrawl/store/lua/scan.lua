-- ARGV: the run, "pages" or "notes", a cursor, and a batch size.
-- Returns the server's identity, without which a cursor means nothing, the next cursor, and outcomes.
local run = tonumber(ARGV[1])
if not is_latest(run) then
  return redis.error_reply('EVICTED the run was replaced')
end
check_whole()
if tally.waiting + tally.claimed > 0 then
  return redis.error_reply('EVICTED the run is not drained')
end

local notes = ARGV[2] == 'notes'
local cursor, pairs_found = unpack(call('HSCAN', notes and NOTES or PAGES, ARGV[3], 'COUNT', ARGV[4]))
local reply = {call('INFO', 'server'):match('run_id:(%x+)') or '', cursor}
for index = 1, #pairs_found, 2 do
  local key, value = pairs_found[index], pairs_found[index + 1]
  if notes and not is_of_run(call('HGET', PAGES, key), run) then
    reply[#reply + 1] = value
  elseif not notes and is_of_run(value, run) then
    reply[#reply + 1] = value:sub(5)
  end
end
return reply
