std = "lua54"
max_line_length = 100
read_globals = {
  "air_absorption", "band", "doppler", "entity", "join", "limits", "mix", "music", "mute", "note",
  "now", "perform", "precache", "restore", "save", "sound", "travel_time", "wait", "wall",
  "bend", "controller", "level_songs", "pedal", "portamento", "song_effects", "say", "definitions",
}

local luajit = { std = "luajit+love" }
for _, folder in ipairs({
  "bench", "bindings/love", "examples/love", "tests/love", "tests/real_games/love", "tests/system",
}) do
  files[folder] = luajit
end
files["tests/real_games/minetest"] = { std = "luajit", read_globals = { "minetest", "vector" } }
