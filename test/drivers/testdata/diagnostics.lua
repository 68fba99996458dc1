-- Opens the files named as arguments and, once the last has diagnostics, prints
-- them all as the standalone command does.
for _, file in ipairs(arg) do
  vim.cmd.edit(file)
end

assert(vim.wait(5 * 60 * 1000, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostics came")

for _, d in ipairs(vim.diagnostic.get()) do
  local file = vim.fn.fnamemodify(vim.fn.bufname(d.bufnr), ":.")
  io.write(("%s:%d:%d: %s (%s)\n"):format(file, d.lnum + 1, d.col + 1, d.message, d.source))
end
