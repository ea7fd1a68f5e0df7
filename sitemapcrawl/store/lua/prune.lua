-- ARGV: the oldest run to keep, a cursor, and a batch size. Returns the next cursor.
if not tally then
  return '0'
end
local cursor, found = unpack(call('HSCAN', PAGES, ARGV[2], 'COUNT', ARGV[3]))
local before = tally.pages
for index = 1, #found, 2 do
  if struct.unpack('>I4', found[index + 1]) < tonumber(ARGV[1]) then
    tally.pages = tally.pages - call('HDEL', PAGES, found[index])
  end
end
if tally.pages < before then
  save()
end
return cursor
