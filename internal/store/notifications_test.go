package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func said(texts ...string) (events []port.Publication) {
	for _, text := range texts {
		events = append(events, port.Publication{Topic: "chat", Event: "said", Shape: "shape", Data: []byte(text)})
	}
	return events
}

func emptyLetters(addressees ...port.Address) (letters []port.Letter) {
	for _, to := range addressees {
		letters = append(letters, port.Letter{To: to, Body: []byte("{}")})
	}
	return letters
}

// hear waits until a world has heard of so many events and letters.
func (w *anyWorld) hear(count int) port.Notifications {
	w.t.Helper()
	var all port.Notifications
	testkit.Eventually(w.t, "notifications", func() bool {
		n := w.Heard()
		all = port.Notifications{Events: append(all.Events, n.Events...), Letters: append(all.Letters, n.Letters...), Missed: all.Missed || n.Missed}
		return len(all.Events)+len(all.Letters) >= count
	})
	return all
}

func TestOtherWorldsHearEventsWholeAndInOrder(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, north := d.begin("east", longLease), d.begin("west", longLease), d.begin("north", longLease)
		largest := port.Publication{
			Topic: strings.Repeat("\x00", port.MaxTopicBytes), Event: strings.Repeat("e", 64), Shape: "12345678", Data: []byte(strings.Repeat("\xff", port.MaxEventBytes)),
		}
		want := []port.Publication{largest, largest, largest, {Topic: "李\n'{", Data: []byte("\n")}} // equal payloads would be folded
		for i := range 2000 {
			want = append(want, said(strings.Repeat("x", 1+i%300))...)
		}
		east.Publish(want[:1000])
		for i := 1000; i < len(want); i++ {
			east.Publish(want[i : i+1])
		}
		for _, w := range []*anyWorld{west, north} {
			equal(t, "what is heard", w.hear(len(want)), port.Notifications{Events: want})
		}
		west.Publish(said("last words"))
		ok(t, west.Close())
		equal(t, "what the publisher hears", east.hear(1).Events, said("last words"))
	})
}

func TestOtherWorldsHearOfLettersThatAreDue(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		toAlice, toEast := port.Address{Player: alice}, port.Address{World: "east"}
		letters := emptyLetters(port.Address{Player: west.create("Bob")}, toAlice, toAlice, toEast)
		letters[0].Due = 1 << 50
		west.commit(port.Checkpoint{Letters: letters})
		equal(t, "the addressees", east.hear(2).Letters, []port.Address{toAlice, toEast})
	})
}

func TestASchemaHasAChannelOfItsOwn(t *testing.T) {
	t.Parallel()
	d, long := postgres(t), strings.Repeat("x", 62)
	chess, draughts := d.with("schema", long+"1"), d.with("schema", long+"2")
	east, west := chess.begin("east", longLease), chess.begin("west", longLease)
	north, south := draughts.begin("north", longLease), draughts.begin("south", longLease)
	east.Publish(said("check"))
	equal(t, "in one", west.hear(1).Events, said("check"))
	north.Publish(said("king me"))
	equal(t, "in the other", south.hear(1).Events, said("king me"))
}

func TestEventsFlowAgainAfterAnOutage(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	distant, link := d.behindProxy()
	east, west, witness := distant.begin("east", longLease), d.begin("west", longLease), d.begin("witness", longLease)
	west.Publish(said("before"))
	east.Publish(said("before"))
	east.hear(1)
	west.hear(1)

	link.Refuse(true)
	link.Cut()
	d.awaitCount(lines, 2)
	west.Publish(said("during"))
	witness.hear(3)
	link.Refuse(false)
	d.awaitCount(lines, 3)

	for _, pair := range [][2]*anyWorld{{west, east}, {east, west}} {
		var heard port.Notifications
		testkit.Eventually(t, "an event", func() bool {
			pair[0].Publish(said("after"))
			heard = pair[1].Heard()
			return heard.Events != nil
		})
		equal(t, "the first since", heard.Events[:1], said("after"))
		if pair[1] == east {
			equal(t, "whether the gap was seen", heard.Missed, true)
		}
	}
}

func TestALateOrForeignBatchIsNotDelivered(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	w := d.begin("main", longLease)
	for i, header := range []string{"9 2 5", "9 2 5", "9 2 4", "9 1 6", "hello", "9 3 1"} {
		d.exec(fmt.Sprintf(`NOTIFY tickworld_public, E'%s\n{"Topic":"%d"}\n{broken'`, header, i))
	}
	equal(t, "what is heard", w.hear(2), port.Notifications{Events: []port.Publication{{Topic: "0"}, {Topic: "5"}}})
}

func TestNoCheckpointNotifies(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	east, west, alice := anyDatabase{d, t}.twoWorlds(longLease)
	listener, err := pgx.Connect(ctx, d.url)
	ok(t, err)
	defer listener.Close(ctx)
	_, err = listener.Exec(ctx, `LISTEN tickworld_public`)
	ok(t, err)

	c := releasing(alice, "gone")
	c.Letters, c.Bans = emptyLetters(port.Address{World: "west"}), []port.Ban{{Player: alice, Reason: "spam"}}
	d.exec(`CREATE TABLE writers (pid int);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO writers VALUES (pg_backend_pid()); RETURN NEW; END';
		CREATE TRIGGER note AFTER UPDATE OF checkpoint ON worlds FOR EACH ROW EXECUTE FUNCTION note()`)
	east.commit(c)
	west.hear(1)
	first, err := listener.WaitForNotification(testkit.Context(t))
	ok(t, err)
	testkit.Contains(t, first.Payload, "\nnotice ", "\nreleased ", "\nletter ")
	d.awaitCount(fmt.Sprint(`writers WHERE pid <> `, first.PID), 1)
}

func TestAQueueThatNobodyEmptiesIsBounded(t *testing.T) {
	var q store.Queue
	large := port.Notifications{Events: said(strings.Repeat("x", 4000))}
	for range 6000 {
		q.Add(large)
	}
	full := q.Take()
	equal(t, "a full queue", []any{len(full.Events), full.Missed}, []any{5000, true})
	q.Add(large)
	equal(t, "once it was taken", q.Take(), large)
}

func TestWhereKnowsWhoIsInAnotherWorldThatIsUp(t *testing.T) {
	onShared(t, func(t *testing.T, d anyDatabase) {
		east, west, alice := d.twoWorlds(longLease)
		bob := west.create("Bob")
		online := func() map[ecs.Entity]string {
			worlds, err := west.Where(ctx, []ecs.Entity{alice, bob, 99})
			ok(t, err)
			return worlds
		}
		east.load(bob)
		equal(t, "at first", online(), map[ecs.Entity]string{alice: "east", bob: "east"})
		east.commit(port.Checkpoint{Absent: []ecs.Entity{alice}})
		equal(t, "while one is absent", online(), map[ecs.Entity]string{bob: "east"})
		east.commit(releasing(bob, "gone"))
		equal(t, "once the other has left", online(), map[ecs.Entity]string{alice: "east"})
		d.lapseLeases()
		equal(t, "with no lease", len(online()), 0)
		east.commit(port.Checkpoint{})
		equal(t, "with it again", len(online()), 1)
		ok(t, east.Close())
		testkit.Eventually(t, "the crash to show", func() bool { return len(online()) == 0 })
		d.begin("east", longLease)
		equal(t, "after a restart", len(online()), 0)
	})
}

func (p *memoryProcess) Publish(events []port.Publication) {
	defer p.lock()()
	p.writer.Publish(events)
}

func (p *memoryProcess) Heard() port.Notifications { return p.writer.Heard() }
