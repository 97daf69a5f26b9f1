//go:build !linux

package chromium

import "os/exec"

// tieToParent does nothing: only Linux can end a child when its parent dies.
func tieToParent(*exec.Cmd) {}

func kill(cmd *exec.Cmd) { _ = cmd.Process.Kill() }
