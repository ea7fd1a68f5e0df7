-- The queue is three streams, read in this order by one consumer group: AGAIN (reclaimed and due tasks),
-- PARKED (as far as it has been released) and READY. A claim is a pending entry. An entry's value is the
-- task's key, then the task.
local GROUP = 'workers'
local LANES = {a = AGAIN, p = PARKED, r = READY}

local function admit(token, entry, parked)
  if call('SADD', SEEN, token) == 1 then
    tally.seen = tally.seen + 1
    tally.waiting = tally.waiting + 1
    if parked then
      tally.serial = tally.serial + 1
      tally.parked = tally.parked + 1
      call('XADD', PARKED, tally.serial .. '-0', 'task', entry)
      call('HSET', PLACES, token, tally.serial)
    else
      call('XADD', READY, '*', 'task', entry)
    end
  elseif not parked and tally.parked > 0 then
    -- A task that is still parked makes way for one that is not.
    local place = call('HGET', PLACES, token)
    if place then
      tally.parked = tally.parked - 1
      call('HDEL', PLACES, token)
      call('XDEL', PARKED, place .. '-0')
      call('XADD', READY, '*', 'task', entry)
    end
  end
end

local function delay(entry, due, lost)
  tally.serial = tally.serial + 1
  tally.waiting = tally.waiting + 1
  call('ZADD', DELAYED, due, struct.pack('>I6I2', tally.serial, lost) .. entry)
end

local function drop_claim(stream, id)
  call('XACK', stream, GROUP, id)
  call('XDEL', stream, id)
  tally.claimed = tally.claimed - 1
end

local function acknowledge(claim, worker)
  local lane, id = claim:match('^([apr])(%d+%-%d+)$')
  local held = lane and call('XPENDING', LANES[lane], GROUP, id, id, 1, worker)[1]
  if held then
    drop_claim(LANES[lane], id)
  end
  return held
end

local function remove_worker(worker, died)
  for _, stream in ipairs({AGAIN, PARKED, READY}) do
    for _, pending in ipairs(call('XPENDING', stream, GROUP, '-', '+', tally.claimed + 1, worker)) do
      local fields = call('XRANGE', stream, pending[1], pending[1])[1][2]
      drop_claim(stream, pending[1])
      delay(fields[2], 0, (fields[4] or 0) + (died and 1 or 0))
    end
    call('XGROUP', 'DELCONSUMER', stream, GROUP, worker)
  end
  tally.members[worker] = nil
  if tally.leader == worker and not tally.ended then
    tally.leader = nil
  end
end

-- Releasing moves no task: it only lets so many more be read from PARKED.
local function release_if_drained()
  if tally.parked > 0 and tally.waiting == tally.parked and tally.claimed == 0 then
    tally.released, tally.parked = tally.parked, 0
    call('UNLINK', PLACES)
  end
end

-- Appends id, lost, task and stored page to `reply` for each claim.
local function claim(worker, most, reply)
  local function read(lane, count)
    local found = count > 0 and call('XREADGROUP', 'GROUP', GROUP, worker, 'COUNT', count, 'STREAMS', LANES[lane], '>')
    local entries = found and found[1][2] or {}
    for _, entry in ipairs(entries) do
      local fields, at = entry[2], #reply
      reply[at + 1] = lane .. entry[1]
      reply[at + 2] = tonumber(fields[4] or 0)
      reply[at + 3] = fields[2]:sub(9)
      reply[at + 4] = call('HGET', PAGES, fields[2]:sub(1, 8)) or ''
    end
    most = most - #entries
    tally.waiting = tally.waiting - #entries
    tally.claimed = tally.claimed + #entries
    return #entries
  end

  most = math.min(most, tally.waiting - tally.parked)
  if most <= 0 then
    return
  end
  local due = call('ZRANGEBYSCORE', DELAYED, '-inf', now, 'LIMIT', 0, most)
  for _, member in ipairs(due) do
    local _, lost = struct.unpack('>I6I2', member)
    call('XADD', AGAIN, '*', 'task', member:sub(9), 'lost', lost)
    call('ZREM', DELAYED, member)
  end
  read('a', #due)
  tally.released = tally.released - read('p', math.min(most, tally.released))
  read('r', most)
end
