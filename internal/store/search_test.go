package store_test

import (
	"fmt"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestSearchingAccounts(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		for _, name := range []string{"Malice", "Alice Two", "Alice", "Émile", "100%_sure", "3", "Gone"} {
			w.create(name)
		}
		for _, change := range []account.Change{account.Request{Kind: protocol.TypeRename, Player: 4, Name: "Zed"}.Apply, account.Request{Kind: protocol.TypeRename, Player: 7, Name: "Went"}.Apply, account.Delete(7, 0)} {
			_, err := w.Accounts.Change(ctx, change)
			ok(t, err)
		}
		for text, want := range map[string]string{
			" ALICE":   "[{3 Alice } {2 Alice Two } {1 Malice }]",
			"éMI":      "[{4 Zed Émile}]",
			"3":        "[{6 3 } {3 Alice }]",
			"#2":       "[{2 Alice Two }]",
			"%":        "[{5 100%_sure }]",
			"a_i":      "[]",
			"gone":     "[]",
			"\x00\xff": "[]",
		} {
			matches, err := w.Accounts.Search(ctx, text, 9)
			ok(t, err)
			equal(t, fmt.Sprintf("the matches of %q", text), fmt.Sprint(matches), want)
		}
		matches, err := w.Accounts.Search(ctx, "e", 2)
		ok(t, err)
		equal(t, "the matches within a bound", len(matches), 2)
	})
}
