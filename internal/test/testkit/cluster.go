package testkit

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Cluster is a folder in which a test runs PostgreSQL servers of its own, which it may stop and fail over.
type Cluster struct {
	t        testing.TB
	bin, dir string
}

// NewCluster makes such a folder, with one data folder of this name in it.
func NewCluster(t testing.TB, name string) Cluster {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb, err := filepath.EvalSymlinks(Need(t, append([]string{"initdb"}, debian...)...)) // the other programs lie beside the real one
	Must(t, err)
	dir, err := os.MkdirTemp("", "tickworld-cluster-") // no other user can reach into t.TempDir
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	if os.Getuid() == 0 {
		Run(t, exec.Command("chown", "postgres", dir))
	}
	c := Cluster{t, filepath.Dir(initdb), dir}
	c.Run("initdb", "-D", name, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	return c
}

func (c Cluster) command(program string, args ...string) *exec.Cmd {
	line := append([]string{filepath.Join(c.bin, program)}, args...)
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = c.dir
	return command
}

// Run runs one of PostgreSQL's programs in the folder.
func (c Cluster) Run(program string, args ...string) {
	c.t.Helper()
	Run(c.t, c.command(program, args...))
}

// Start serves a data folder at a host:port until the test ends. Settings are written name=value.
func (c Cluster) Start(name, address string, settings ...string) {
	c.t.Helper()
	host, port, _ := net.SplitHostPort(address)
	options := strings.Join(append([]string{"-h " + host + " -p " + port + " -k ''", "shared_buffers=16MB"}, settings...), " -c ")
	c.t.Cleanup(func() { c.command("pg_ctl", "-D", name, "-m", "immediate", "stop").Run() })
	Eventually(c.t, "PostgreSQL to start", func() bool { // another test's socket can borrow the port for a moment
		output, err := c.command("pg_ctl", "-D", name, "-l", name+".log", "-w", "-o", options, "start").CombinedOutput()
		if err != nil {
			c.t.Logf("%v: %s", err, output)
		}
		return err == nil
	})
}

// Stop stops a server in good order.
func (c Cluster) Stop(name string) { c.Run("pg_ctl", "-D", name, "-m", "fast", "stop") }

// Crash stops a server at once, so that its next start must recover from the log.
func (c Cluster) Crash(name string) { c.Run("pg_ctl", "-D", name, "-m", "immediate", "stop") }

// FreeAddress returns a host:port on loopback at which nothing listens now.
func FreeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
