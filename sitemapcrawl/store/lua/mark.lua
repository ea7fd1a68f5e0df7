-- ARGV: the run, then tokens and values.
local latest, kept = is_latest(tonumber(ARGV[1])), {}
for index = 2, #ARGV, 2 do
  local token, value = ARGV[index], ARGV[index + 1]
  kept[#kept + 1] = latest and call('HSETNX', MARKS, token, value) == 0 and call('HGET', MARKS, token) or value
end
return kept
