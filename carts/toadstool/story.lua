-- What Button says, and in which mood.
return {
  { speaker = "button", cue = "smile", text = "Oh, hello! I'm Button. I came up on Monday." },
  { speaker = "button", cue = "smile", text = "I know all about the wood already. Well, as far as that log." },
  { speaker = "button", cue = "gasp", text = "But on Tuesday a snail came by. At FULL SPEED!" },
  { speaker = "button", cue = "cross", text = "He parked under my hat for two days, and never said a word." },
  { speaker = "button", cue = "sad", text = "Then the rain stopped, and he left. I'd got used to him." },
  { speaker = "button", cue = "gasp", text = "Wait. Who is that, over by the daisies?" },
  { speaker = "button", cue = "laugh", text = "Ha ha ha! It's him! That's as far as he got!" },
}
