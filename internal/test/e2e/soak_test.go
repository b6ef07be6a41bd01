//go:build soak && unix

package e2e

import (
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// These are not parallel, so that each has the machine for the figures it logs.

func TestSoakKillsDuringTrading(t *testing.T) { killDuringTrading(t, 100) }

func TestSoakResumesAfterARestart(t *testing.T) { resumeAfterRestart(t, 2000) }

func TestSoakPasswordLogins(t *testing.T) { logInAtOnce(t, 500) }

func TestSoakWorldsFail(t *testing.T) { hopWhileWorldsFail(t, 120, false) }

func TestSoakTransfers(t *testing.T) { hopWhileWorldsFail(t, 50, true) }

// An hour at the usual rate is 72,000 ticks.
func TestSoakChurn(t *testing.T) { churn(t, 72_000) }

func TestSoakReleaseOnPostgres(t *testing.T) { releaseUnderLoad(t, testkit.Postgres(t), 1, 500, 1) }

func TestSoakReleaseOnSQLite(t *testing.T) { releaseUnderLoad(t, "", 1, 500, 1) }

func TestSoakRollingRelease(t *testing.T) { releaseUnderLoad(t, testkit.Postgres(t), 3, 100, 10) }
