std = "lua54"
max_line_length = 100
read_globals = {
  "doppler", "entity", "join", "limits", "music", "now", "precache", "restore", "save", "sound",
  "wait", "wall",
}
