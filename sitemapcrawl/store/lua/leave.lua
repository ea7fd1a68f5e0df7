-- ARGV: the run, the worker, and 1 if it died.
if is_latest(tonumber(ARGV[1])) and tally.members[ARGV[2]] then
  check_whole()
  remove_worker(ARGV[2], ARGV[3] == '1')
  save()
end
