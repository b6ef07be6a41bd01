package sqlstore

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// A fetch reads no further addressee's page once it has reached any of these.
const (
	fetchPages   = 256
	fetchLetters = 1024
	fetchBytes   = 4 << 20
)

// letterColumns are all but the id and set_aside.
const letterColumns = `addressee, world_name, type, version, body, posted, due, outside, goods, types, sender, sender_world, expires, returned`

// addressColumns is an address as it is stored.
type addressColumns struct {
	key   int64 // see [store.Addressee]
	world []byte
}

func (a addressColumns) address() port.Address {
	return port.Address{Player: ecs.Entity(max(a.key, 0)), World: string(a.world)}
}

func (s saves) Fetch(ctx context.Context, fetch *port.Fetch) (fetched port.Fetched, err error) {
	t := s.reads.Auto(ctx)
	if len(fetch.LookUp) > 0 {
		fetched.LookedUp = readLetters(t, `id IN (`+t.Numbers("$1")+`)`, sqldb.List(fetch.LookUp))
	}
	var pages, bytes int
	var fullPages []port.Address
	skips := whoHasLetters(t, fetch)
	for _, box := range fetch.Boxes {
		skip, has := skips[store.Addressee(box.To)]
		if !has {
			continue
		}
		if pages == fetchPages || len(fetched.Letters) >= fetchLetters || bytes >= fetchBytes {
			fetched.More = append(fetched.More, box.To)
			continue
		}
		page := readPage(t, box, fetch.Now, skip)
		for _, letter := range page {
			bytes += len(letter.Body)
		}
		if pages, fetched.Letters = pages+1, append(fetched.Letters, page...); len(page) == port.PageLetters && len(box.Next) == 0 {
			box.After = page[len(page)-1].ID
			query, args := dueLetters(t, box, fetch.Now, skip, port.QueueLetters)
			queue := port.Queue{To: box.To, Letters: sqldb.Column[port.LetterID](t, query, args...)}
			fullPages, fetched.Queues, bytes = append(fullPages, box.To), append(fetched.Queues, queue), bytes+8*len(queue.Letters)
		}
		store.ReportProgress(ctx)
	}
	if t.Err != nil {
		return port.Fetched{}, t.Err
	}
	fetched.More = append(fetched.More, fullPages...)
	return fetched, nil
}

// whoHasLetters returns the addressees who have a due letter that is not to be skipped, each with its own letters that are.
func whoHasLetters(t *sqldb.Tx, fetch *port.Fetch) map[int64][]port.LetterID {
	var asked []int64
	skips, skip := map[int64][]port.LetterID{}, sqldb.List(fetch.Skip)
	for _, box := range fetch.Boxes {
		// One that is paging is not asked about. With stale statistics, PostgreSQL would read all its letters for each page.
		if len(box.Next) > 0 {
			skips[store.Addressee(box.To)] = nil
		} else {
			asked = append(asked, store.Addressee(box.To))
		}
	}
	var who int64
	// With EXISTS, PostgreSQL might choose to read the whole table.
	t.Each([]any{&who}, func() { skips[who] = nil }, `
		SELECT value FROM (`+t.Numbers("$1")+`) AS asked WHERE (
			SELECT due FROM letters WHERE addressee = asked.value AND due <= $2 AND set_aside = '' AND id NOT IN (`+t.Numbers("$3")+`)
			ORDER BY due LIMIT 1) IS NOT NULL`, sqldb.List(asked), fetch.Now, skip)
	if len(skips) > 0 && len(fetch.Skip) > 0 {
		var id port.LetterID
		t.Each([]any{&who, &id}, func() {
			if own, has := skips[who]; has {
				skips[who] = append(own, id)
			}
		}, `SELECT addressee, id FROM letters WHERE id IN (`+t.Numbers("$1")+`)`, skip)
	}
	return skips
}

func readPage(t *sqldb.Tx, box port.Cursor, now int64, skip []port.LetterID) []port.Letter {
	if len(box.Next) > 0 {
		return readLetters(t, `set_aside = '' AND id`+t.Among(), sqldb.List(box.Next))
	}
	query, args := dueLetters(t, box, now, skip, port.PageLetters)
	return readLetters(t, `id IN (`+query+`)`, args...)
}

// dueLetters returns a query for their ids, in order. It reads the index in two ranges: letters with no time, which are in
// order of id already, and those whose time has come. "id + 0" keeps the planners from walking the table in order of id.
func dueLetters(t *sqldb.Tx, box port.Cursor, now int64, skip []port.LetterID, most int) (query string, args []any) {
	unknown := `SELECT id FROM letters WHERE addressee = $1 AND set_aside = '' AND id NOT IN (` + t.Numbers("$4") + `)`
	return `SELECT id FROM (
		SELECT id FROM (` + unknown + ` AND (due, id) > (0, $2) AND due <= 0 ORDER BY due, id LIMIT $5) AS untimed UNION ALL
		SELECT id FROM (` + unknown + ` AND due BETWEEN 1 AND $3 AND id + 0 > $2 ORDER BY id + 0 LIMIT $5) AS timed
		) AS page ORDER BY id LIMIT $5`, []any{store.Addressee(box.To), int64(box.After), now, sqldb.List(skip), most}
}

// readLetters returns the letters for which some SQL holds, in order of id.
func readLetters(t *sqldb.Tx, where string, args ...any) (letters []port.Letter) {
	EachLetter(t, func(l *port.Letter) { letters = append(letters, *l) }, `letters WHERE `+where+` ORDER BY id + 0`, args...)
	return slices.Clip(letters)
}

// EachLetter visits the letters that a query chooses, given all that follows its FROM.
func EachLetter(t *sqldb.Tx, visit func(*port.Letter), from string, args ...any) {
	var l port.Letter
	var to, sender addressColumns
	var goods, types []byte
	t.Each([]any{
		&l.ID, &l.SetAside, &to.key, &to.world, &l.Type, &l.Version, &l.Body, &l.Posted, &l.Due, &l.Outside, &goods, &types,
		&sender.key, &sender.world, &l.Expires, &l.Returned,
	}, func() {
		if l.Goods = nil; len(goods) > 0 && json.Unmarshal(goods, &l.Goods) != nil {
			l.Goods = nil // its delivery counts them afresh
		}
		if l.Types = nil; len(types) > 0 {
			t.Fail(json.Unmarshal(types, &l.Types))
		}
		l.To, l.Sender = to.address(), sender.address()
		visit(&l)
	}, `SELECT id, set_aside, `+letterColumns+` FROM `+from, args...)
}
