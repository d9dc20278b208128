std = "lua54"
max_line_length = 100
read_globals = {
  "band", "doppler", "entity", "join", "limits", "music", "mute", "note", "now", "perform",
  "precache", "restore", "save", "sound", "wait", "wall",
}
