-- ARGV: the run's number, its start, and its record.
local run = tonumber(ARGV[1])
if run ~= (tally and tally.run or 0) + 1 then
  return 0
end
call('HSET', STATE, 'active', ARGV[2], 'run', ARGV[3])
call('UNLINK', NOTES, SEEN, PLACES, DELAYED, COUNTERS, MARKS, AGAIN, PARKED, READY)
if not tally then
  -- Pages that outlived their tally carry run numbers that are about to be used again.
  call('UNLINK', PAGES)
end
for _, stream in pairs(LANES) do
  call('XGROUP', 'CREATE', stream, GROUP, 0, 'MKSTREAM')
end
tally = {
  run = run, members = {}, ended = false, sealed = false, damaged = false,
  waiting = 0, claimed = 0, done = 0, parked = 0, released = 0, serial = 0,
  seen = 0, notes = 0, pages = call('HLEN', PAGES),
  window = 0, paused_until = 0, next_turn = 0,
}
save()
return 1
