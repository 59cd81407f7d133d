-- Opens a faulty file, sees the warning, applies the fix, sees it go and saves.

local function warnings()
  return vim.diagnostic.get(0)
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

vim.cmd('filetype on')
vim.lsp.enable('cuda_warp_lint')
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
wait_for('the warning', function() return #warnings() == 1 end)

local warning = warnings()[1]
local line = vim.fn.getline(warning.lnum + 1)
io.write(warning.code, ': ', line:sub(warning.col + 1, warning.end_col), '\n')
vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
vim.lsp.buf.code_action({ apply = true })
wait_for('the warning to go', function() return #warnings() == 0 end)
vim.cmd.write()
