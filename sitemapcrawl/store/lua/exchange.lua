-- ARGV: the run, the offer without its commits, then the commits as steps. A step's first byte says
-- what it is; see _steps() in redis.py. Returns the grant, then four values for each claim;
-- or only the time, where the run is over.
local run, offer = tonumber(ARGV[1]), cmsgpack.unpack(ARGV[2])
if not is_latest(run) or tally.ended then
  return clock[1]
end
check_whole()

local worker = offer.worker
local known = tally.members[worker.id]
if offer.sequence ~= (known and known.sequence + 1 or 0) then
  return redis.error_reply('EVICTED out of sequence')
end

-- A full Redis refuses a script's first write, if that can take memory, and none after it.
-- So this one comes first, and the script is applied whole or not at all.
call('HSET', STATE, 'active', now)

worker.heard = now
tally.members[worker.id] = {worker = worker, sequence = offer.sequence, expires = now + offer.lease}
for id, member in pairs(tally.members) do
  if member.expires <= now and id ~= worker.id then
    remove_worker(id, true)
  end
end

local sealed, run_stamp, held = tally.sealed, stamp(run), false
for index = 3, #ARGV do
  local step = ARGV[index]
  local kind = step:sub(1, 1)
  if kind == 'C' then
    held = #step == 1 or acknowledge(step:sub(2), worker.id)
  elseif held and kind == 'P' then
    tally.pages = tally.pages + call('HSET', PAGES, step:sub(2, 9), run_stamp .. step:sub(10))
    tally.done = tally.done + 1
  elseif held and kind == 'N' then
    tally.notes = tally.notes + call('HSETNX', NOTES, step:sub(2, 9), step:sub(10))
  elseif held and not sealed and kind == 'R' then
    delay(step:sub(10), now + struct.unpack('<d', step, 2), 0)
  elseif held and not sealed then
    admit(step:sub(2, 9), step:sub(10), kind == 'a')
  end
end
release_if_drained()

local reply = {''}
claim(worker.id, offer.claims, reply)

local free = offer.limit
for id, member in pairs(tally.members) do
  if id ~= worker.id then
    free = free - member.worker.slots
  end
end
local slots = math.max(0, math.min(offer.slots, free))
worker.slots = math.max(slots, offer.busy)

if offer.window then
  local seen, new = unpack(offer.window)
  if new < seen then
    tally.window = tally.window == 0 and new or math.min(tally.window, new)
  elseif tally.window == seen then
    tally.window = new
  end
end

tally.paused_until = math.max(tally.paused_until, now + offer.pause)
local turn = offer.turn and now >= math.max(tally.paused_until, tally.next_turn)
if turn or not offer.turn then
  tally.next_turn = math.max(tally.next_turn, now + offer.spacing)
end

if offer.lead and tally.waiting + tally.claimed == 0 and not tally.leader then
  tally.leader, tally.sealed = worker.id, true
end

save()
reply[1] = cmsgpack.pack({
  now = now,
  claims = {},
  slots = slots,
  window = tally.window,
  pause = tally.paused_until - now,
  turn = turn,
  next_turn = math.max(tally.paused_until, tally.next_turn) - now,
  lead = tally.leader == worker.id,
  ended = false,
  counts = counts(),
  workers = workers(),
  sealed = sealed,
})
return reply
