-- ARGV: the run, then names and increments.
local latest, values = is_latest(tonumber(ARGV[1])), {}
for index = 2, #ARGV, 2 do
  values[#values + 1] = latest and call('HINCRBY', COUNTERS, ARGV[index], ARGV[index + 1]) or ARGV[index + 1]
end
return values
