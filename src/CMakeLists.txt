# What servers and clients share. It needs no audio library.
earshot_library(common
  core/printable.cpp
  core/result.cpp
  files/asset_name.cpp
  files/file.cpp
  files/folder_mount.cpp
  files/mounts.cpp
  files/replace_file.cpp
  files/unnamed_file_posix.cpp
  audiofile/flac_layout.cpp
  audiofile/layout.cpp
  audiofile/mpeg_layout.cpp
  audiofile/ogg_codec.cpp
  audiofile/ogg_layout.cpp
  audiofile/tags.cpp
  audiofile/wav_layout.cpp
  protocol/music_state.cpp
  protocol/packets.cpp
  protocol/parcels.cpp
  protocol/simulated_link.cpp
  protocol/sound_request.cpp)
target_compile_features(earshot_common PUBLIC cxx_std_20)
earshot_headers(earshot_common ${PROJECT_SOURCE_DIR}/include)
target_include_directories(earshot_common PRIVATE .)
target_link_libraries(earshot_common PUBLIC tl::expected PRIVATE fmt::fmt PkgConfig::utf8proc)

set(song_sources
  song/base64.cpp
  song/chunk.cpp
  song/chunker.cpp
  song/esong.cpp
  song/general_midi.cpp
  song/midi_channel.cpp
  song/midi_events.cpp
  song/midi_reader.cpp
  song/midi_writer.cpp
  song/mus_reader.cpp
  song/mus_writer.cpp
  song/musician_chunk.cpp
  song/muz.cpp
  song/song.cpp
  song/song_file.cpp
  song/text.cpp)
earshot_library(song ${song_sources})
target_include_directories(earshot_song PRIVATE .)
target_compile_definitions(earshot_song PRIVATE ZLIB_CONST)
target_link_libraries(earshot_song
  PUBLIC earshot_common PRIVATE fmt::fmt Iconv::Iconv PkgConfig::utf8proc ZLIB::ZLIB)
# A fused multiply-add would round differently from Musician's converter.
target_compile_options(earshot_song PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)

if(EARSHOT_TESTS)
  # Proves that songs build without exceptions. It is never linked: the linker would take its
  # copies of inline functions for the whole program.
  add_library(earshot_song_without_exceptions OBJECT ${song_sources})
  target_include_directories(earshot_song_without_exceptions PRIVATE .)
  target_compile_definitions(earshot_song_without_exceptions PRIVATE ZLIB_CONST)
  target_link_libraries(earshot_song_without_exceptions PRIVATE earshot_song fmt::fmt)
  target_compile_options(earshot_song_without_exceptions PRIVATE -fno-exceptions -O0)
  set_target_properties(earshot_song_without_exceptions PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

earshot_library(server
  server/auditorium.cpp
  server/connection.cpp
  server/effects_news.cpp
  server/effects_rationing.cpp
  server/effects_view.cpp
  server/link_model.cpp
  server/performance_hub.cpp
  server/performers.cpp
  server/rate_control.cpp
  server/relay_in.cpp
  server/relay_out.cpp
  server/remote_player.cpp
  server/roster.cpp
  server/save.cpp
  server/server.cpp
  server/sound_table.cpp
  server/soundtrack.cpp
  server/soundtracks.cpp
  server/spatial_index.cpp
  server/world_effects.cpp
  server/world_snapshot.cpp)
target_include_directories(earshot_server PRIVATE .)
target_link_libraries(earshot_server PUBLIC earshot_song PRIVATE fmt::fmt ZLIB::ZLIB)

if(NOT EARSHOT_CLIENT)
  return()
endif()

find_path(READERWRITERQUEUE_DIR readerwriterqueue/readerwriterqueue.h REQUIRED)
earshot_library(client
  audiofile/audio_reader.cpp
  audiofile/downmix.cpp
  audiofile/flac_decoder.cpp
  audiofile/mpeg_decoder.cpp
  audiofile/opus_decoder.cpp
  audiofile/vorbis_decoder.cpp
  audiofile/wav_decoder.cpp
  client/client.cpp
  client/clip_loader.cpp
  client/deck.cpp
  client/effect_player.cpp
  client/effect_player_fates.cpp
  client/effect_player_local.cpp
  client/effect_player_voices.cpp
  client/ensemble.cpp
  client/file_fingerprint.cpp
  client/keyboard.cpp
  client/live_instrument.cpp
  client/live_show.cpp
  client/local_songs.cpp
  client/music_player.cpp
  client/music_sources.cpp
  client/note_library.cpp
  client/performance_link.cpp
  client/playout_clock.cpp
  client/preferences.cpp
  client/registry.cpp
  client/show.cpp
  client/show_player.cpp
  client/song_show.cpp
  client/song_streamer.cpp
  client/sound_library.cpp
  client/stream_feeder.cpp
  client/worker.cpp
  instruments/bank.cpp
  instruments/folder_bank.cpp
  instruments/manifest.cpp
  instruments/mono_fold.cpp
  instruments/musician_layout.cpp
  instruments/note_sound.cpp
  instruments/slicer.cpp
  instruments/soundfont_bank.cpp
  instruments/sustain_loop.cpp
  mixer/clip.cpp
  mixer/filter_design.cpp
  mixer/limiter.cpp
  mixer/mixer.cpp
  mixer/oversampler.cpp
  mixer/playhead.cpp
  mixer/reverb.cpp
  mixer/reverb_tank.cpp
  mixer/scalar_kernels.cpp
  mixer/stream.cpp
  mixer/submix.cpp
  mixer/vector_kernels.cpp
  mixer/voice.cpp
  mixer/voice_mixing.cpp
  mixer/voice_picker.cpp
  mixer/voice_pool.cpp)
target_include_directories(earshot_client PRIVATE .)
target_include_directories(earshot_client SYSTEM PRIVATE ${READERWRITERQUEUE_DIR})
target_link_libraries(earshot_client
  PUBLIC earshot_song
  PRIVATE fmt::fmt hwy::hwy nlohmann_json::nlohmann_json PkgConfig::codecs PkgConfig::fluidsynth
          Threads::Threads)
# Without these, the compiler will not vectorise a clamp or inline a square root.
target_compile_options(earshot_client PRIVATE
  $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno -fno-trapping-math>)
