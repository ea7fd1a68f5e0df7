-- ARGV: the run, the worker, then for each blob its name, 1 to write or 0 to delete it, and its value.
if not is_latest(tonumber(ARGV[1])) or tally.leader ~= ARGV[2] then
  return 0
end
if not tally.ended then
  tally.ended = true
  save()
  for index = 3, #ARGV, 3 do
    if ARGV[index + 1] == '1' then
      call('HSET', BLOBS, ARGV[index], ARGV[index + 2])
    else
      call('HDEL', BLOBS, ARGV[index])
    end
  end
end
return 1
