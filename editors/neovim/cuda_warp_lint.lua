-- For Neovim 0.11 or later. Copy this file to ~/.config/nvim/lsp/, and add
-- vim.lsp.enable('cuda_warp_lint') to init.lua.

---@type vim.lsp.Config
return {
  cmd = { 'cuda-warp-lint', 'lsp' },
  -- C and C++ files are there because CUDA units include .h and .hpp headers.
  filetypes = { 'cuda', 'cpp', 'c' },
  root_markers = { 'compile_commands.json', '.git' },
}
