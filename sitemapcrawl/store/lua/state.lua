-- Returns the state without its run, the run's record, and whether that run is over.
if not tally then
  return {cmsgpack.pack({now = now, workers = {}, counts = {done = 0}, active = 0}), '', 0}
end
local run, active = unpack(call('HMGET', STATE, 'run', 'active'))
local state = {now = now, workers = workers(), counts = counts(), active = tonumber(active), leader = tally.leader}
return {cmsgpack.pack(state), run, (tally.ended or tally.damaged) and 1 or 0}
