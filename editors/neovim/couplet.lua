-- Couplet for Neovim 0.9 or later. Copy this file to ~/.config/nvim/plugin/.

-- For a folder of libraries, add "-I" and its path.
local command = { "couplet", "lsp" }

-- Before 0.9, Neovim cannot take colours from a language server.
if vim.fn.has("nvim-0.9") == 0 then
  vim.notify("couplet.lua needs Neovim 0.9 or later", vim.log.levels.WARN)
  return
end

---One step in after a line that ends with an opening bracket, and one step out for a closing bracket.
---'smartindent' would move comments to the margin.
---@param line integer
---@return integer columns
function _G.couplet_indent(line)
  local above = vim.fn.prevnonblank(line - 1)
  local code = vim.fn.getline(above):gsub("\\.", ""):gsub('"[^"]*"', '""'):gsub("#.*", "")
  local opens = code:find("[%(%[{]%*?%s*$") and 1 or 0
  local closes = vim.fn.getline(line):find("^%s*%*?[%)%]}]") and 1 or 0
  return math.max(0, vim.fn.indent(above) + (opens - closes) * vim.fn.shiftwidth())
end

---@param event { buf: integer }
---@return nil
local function set_up(event)
  local options = vim.bo[event.buf]
  options.commentstring, options.comments = "# %s", ":##,:#"
  options.expandtab, options.shiftwidth, options.softtabstop = true, 2, 2
  options.indentexpr, options.indentkeys = "v:lua.couplet_indent(v:lnum)", "0),0],0},0=*},!^F,o,O"

  -- The server knows a text by its file, which previews and unnamed buffers lack.
  local file = vim.api.nvim_buf_get_name(event.buf)
  if file == "" or options.buftype ~= "" then
    return
  end
  if vim.fn.executable(command[1]) == 0 then
    vim.notify_once(("Couplet's language server cannot start: %s is not found"):format(command[1]), vim.log.levels.WARN)
    return
  end
  local git = vim.fs.find(".git", { path = vim.fs.dirname(file), upward = true })[1]
  vim.lsp.start({ name = "couplet", cmd = command, root_dir = vim.fs.dirname(git or file) }, { bufnr = event.buf })
end

vim.filetype.add({ extension = { cpl = "couplet" } })
vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("couplet", {}),
  pattern = "couplet",
  callback = set_up,
})
