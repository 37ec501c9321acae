//! The window, keyboard, gamepads, speakers and file watching.
