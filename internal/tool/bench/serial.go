package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var accounted = regexp.MustCompile(`Showing nodes accounting for \S+ ([\d.]+)% of`)

// serialShare profiles a server, and returns the percentage of its CPU that more cores could not take over:
// all on the tick's goroutine, but for the work that it shares out.
func (s *server) serialShare(ctx context.Context, span time.Duration) (float64, error) {
	profile := filepath.Join(s.data, "cpu.pprof")
	if err := s.download(ctx, fmt.Sprintf("/debug/pprof/profile?seconds=%.0f", max(1, span.Seconds())), profile); err != nil {
		return 0, err
	}
	top, err := output(exec.CommandContext(ctx, "go", "tool", "pprof", "-top", "-nodefraction=0",
		`-focus=shell\.\(\*World\)\.keepTime`, `-ignore=parallel\.OnAllCores`, profile))
	if err != nil {
		return 0, err
	}
	share := accounted.FindStringSubmatch(top)
	if share == nil {
		return 0, fmt.Errorf("pprof gave no share: %.300s", top)
	}
	return strconv.ParseFloat(share[1], 64)
}

func (s *server) download(ctx context.Context, route, file string) error {
	token, err := os.ReadFile(filepath.Join(s.data, "admin.token"))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.admin+route, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: %s", route, response.Status, body)
	}
	return os.WriteFile(file, body, 0o600)
}
