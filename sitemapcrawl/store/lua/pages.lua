-- ARGV: keys. Returns for each its latest outcome, or an empty string.
local found = {}
for index, key in ipairs(ARGV) do
  local page = tally and call('HGET', PAGES, key)
  local note = tally and not is_of_run(page, tally.run) and call('HGET', NOTES, key)
  found[index] = note or page and page:sub(5) or ''
end
return found
