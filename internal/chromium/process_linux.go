package chromium

import (
	"os/exec"
	"syscall"
)

// tieToParent makes the browser die with this process, even if this one is killed.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// kill ends the browser's own process group, so that no renderer outlives it.
func kill(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
