-- Keys and tokens are 64-bit, and Lua's numbers are doubles, so they stay 8-byte strings throughout.
local call = redis.call
local STATE, PAGES, BLOBS, NOTES, SEEN, PLACES, DELAYED, COUNTERS, MARKS, AGAIN, PARKED, READY = unpack(KEYS)

local clock = call('TIME')
local now = clock[1] + clock[2] / 1e6

-- The tally is all that is small about the latest run: counts, members, pacing and the lead.
local stored = call('HGET', STATE, 'tally')
local tally = stored and cmsgpack.unpack(stored)

local function save()
  call('HSET', STATE, 'tally', cmsgpack.pack(tally))
end

-- Whether the run is the latest. Raises where Redis holds neither it nor a later one.
local function is_latest(run)
  if not tally or tally.run < run then
    error({err = 'EMPTIED the run is gone'})
  end
  return tally.run == run
end

-- Raises where a key has been evicted or deleted. Such a run can never be whole, so the next command
-- begins another.
local function check_whole()
  if not tally.damaged
    and call('EXISTS', AGAIN, PARKED, READY) == 3
    and call('XLEN', AGAIN) + call('XLEN', PARKED) + call('XLEN', READY) + call('ZCARD', DELAYED)
      == tally.waiting + tally.claimed
    and call('SCARD', SEEN) >= tally.seen
    and call('HLEN', PAGES) == tally.pages
    and call('HLEN', NOTES) == tally.notes
  then
    return
  end
  tally.damaged = true
  save()
  error({err = 'EMPTIED a key of the run is gone'})
end

-- A stored page starts with the number of its run.
local function stamp(run)
  return struct.pack('>I4', run)
end

local function is_of_run(page, run)
  return page and page:sub(1, 4) == stamp(run)
end

local function counts()
  return {waiting = tally.waiting, claimed = tally.claimed, done = tally.done}
end

local function workers()
  local list = {}
  for _, member in pairs(tally.members) do
    list[#list + 1] = member.worker
  end
  return list
end
