package server_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

// issueCertificate writes fullchain.pem and privkey.pem in a folder, and returns what trusts them alone.
func issueCertificate(t *testing.T, dir string) *tls.Config {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{"game.example"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	must(t, os.WriteFile(filepath.Join(dir, "fullchain.pem"), certificate, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "privkey.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	return &tls.Config{RootCAs: roots, ServerName: "game.example"}
}

func TestTLSAndRenewal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	trust := issueCertificate(t, dir)
	world := with().serve(t, "--auth=open", "--tls-cert="+dir+"/fullchain.pem", "--tls-key="+dir+"/privkey.pem")
	holds(t, world.play, "https://")
	alice, err := connect(t, world.play, client.Options{Name: "Alice", TLS: trust})
	must(t, err)
	shakeHands := func(trust *tls.Config) error {
		conn, err := tls.Dial("tcp", strings.TrimPrefix(world.play, "https://"), trust)
		if err == nil {
			conn.Close()
		}
		return err
	}

	must(t, os.WriteFile(dir+"/fullchain.pem", []byte("half written"), 0o600))
	testkit.Eventually(t, "a warning about the files", func() bool {
		must(t, shakeHands(trust))
		return strings.Contains(world.log.String(), "keeping the last good certificate")
	})
	renewed := issueCertificate(t, dir)
	testkit.Eventually(t, "the renewed certificate", func() bool { return shakeHands(renewed) == nil })
	must(t, alice.Logout(t.Context()))
	if strings.Contains(world.log.String(), "handshake") {
		t.Errorf("failed handshakes fill the log:\n%s", &world.log)
	}
}

func upgradeStatus(t *testing.T, address string, options client.Options) int {
	t.Helper()
	_, err := connect(t, address, options)
	if refused, ok := errors.AsType[*client.HTTPError](err); ok {
		return refused.Status
	}
	must(t, err)
	return http.StatusSwitchingProtocols
}

func TestEdgeSettingsTakeEffect(t *testing.T) {
	t.Parallel()
	world := with().serve(t, "--auth=open", "--allowed-origins=https://www.game.example", "--trusted-proxies=127.0.0.1",
		"--max-connections=2", "--max-connections-per-ip=1")
	for i, try := range []struct {
		origin, from string
		want         int
	}{
		{"https://other.example", "192.0.2.9", http.StatusForbidden},
		{"https://www.game.example", "192.0.2.1", http.StatusSwitchingProtocols},
		{world.play, "192.0.2.1", http.StatusTooManyRequests},
		{world.play, "192.0.2.2", http.StatusSwitchingProtocols},
		{world.play, "192.0.2.3", http.StatusServiceUnavailable},
	} {
		header := http.Header{"Origin": {try.origin}, "X-Forwarded-For": {try.from}}
		if got := upgradeStatus(t, world.play, client.Options{Name: fmt.Sprint("Player ", i), Header: header}); got != try.want {
			t.Errorf("%+v: got status %d", try, got)
		}
	}
	must(t, world.stop())
	holds(t, world.log.String(), "--allowed-origins", "origin=https://other.example", "addr=192.0.2.9")
}

func TestNginxExample(t *testing.T) {
	t.Parallel()
	nginx := testkit.Need(t, "nginx", "/usr/sbin/nginx")
	world := with().serve(t, "--auth=open", "--trusted-proxies=127.0.0.1,198.51.100.0/24") // nginx and a CDN
	dir := t.TempDir()
	trust := issueCertificate(t, dir)
	socket := filepath.Join(dir, "s") // as no other test can take it, unlike a free port
	site := strings.NewReplacer("listen 443", "listen unix:"+socket, "http://127.0.0.1:7780", world.play,
		"/etc/letsencrypt/live/game.example", dir).Replace(testkit.ReadSource(t, "deploy/nginx.conf"))
	conf := writeFile(t, "nginx.conf", `daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			set_real_ip_from unix:; real_ip_header Test-Address;
		`+site+`}`)
	var log testkit.Output
	process := exec.Command(nginx, "-e", "stderr", "-p", dir, "-c", conf)
	process.Stderr = &log
	must(t, process.Start())
	t.Cleanup(func() {
		process.Process.Signal(syscall.SIGTERM)
		process.Wait()
		if t.Failed() {
			t.Log(&log)
		}
	})
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	browser := &http.Client{Transport: &http.Transport{DialContext: dial, TLSClientConfig: trust, DisableKeepAlives: true}}
	testkit.Eventually(t, "the SDK through nginx", func() bool {
		response, err := browser.Get("https://game.example:8443/sdk/tickworld.js")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})

	alice := client.Options{Name: "Alice", TLS: trust, Dial: dial, Header: http.Header{
		"Origin": {"https://game.example:8443"}, "Test-Address": {"192.0.2.7"}, "X-Forwarded-For": {"192.0.2.66"},
	}}
	playing, err := connect(t, "https://game.example:8443", alice)
	must(t, err)
	testkit.Eventually(t, "the dashboard to show the address that nginx saw", func() bool {
		overview, _ := get(t, 200, world.operate+"/overview", world.token...)
		return strings.Contains(overview, `"address":"192.0.2.7"`)
	})
	must(t, playing.Logout(t.Context()))
	_, err = connect(t, "https://game.example:8443", client.Options{Name: "Bob", TLS: trust, Dial: dial, Header: http.Header{
		"Test-Address": {"198.51.100.4"}, "X-Forwarded-For": {"192.0.2.66, 192.0.2.8"},
	}})
	must(t, err)
	testkit.Eventually(t, "the dashboard to show the address that the CDN saw", func() bool {
		overview, _ := get(t, 200, world.operate+"/overview", world.token...)
		return strings.Contains(overview, `"address":"192.0.2.8"`)
	})
	alice.Header.Set("Origin", "https://other.example")
	if got := upgradeStatus(t, "https://game.example:8443", alice); got != http.StatusForbidden {
		t.Errorf("another site's page got status %d", got)
	}
}

func TestSystemdExample(t *testing.T) {
	t.Parallel()
	analyze, unit := testkit.Need(t, "systemd-analyze"), testkit.ReadSource(t, "deploy/world.service")
	installed := writeFile(t, "world.service", strings.Replace(unit, "/usr/local/bin/world", analyze, 1)) // any program that exists
	if output, err := exec.Command(analyze, "verify", installed).CombinedOutput(); err != nil || strings.Contains(string(output), "world.service") {
		t.Errorf("%v: %s", err, output)
	}

	_, command, _ := strings.Cut(unit, "ExecStart=/usr/local/bin/world serve ")
	command, _, _ = strings.Cut(command, "\n")
	paths := strings.NewReplacer("/etc/world", "../deploy", "/var/lib/world", t.TempDir())
	get(t, 200, with().serve(t, strings.Fields(paths.Replace(command))...).play+"/readyz")
}
