package ecs_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/tickworld/tickworld/ecs"
)

type (
	label struct {
		Text  string
		Parts []string
	}
	tag struct{}
)

func TestQueriesFollowMembership(t *testing.T) {
	w := ecs.NewWorld()
	labels, tags := ecs.NewColumn[label](w), ecs.NewColumn[tag](w)
	plain, tagged := w.Create(), w.Create()
	labels.Set(plain, label{})
	labels.Set(tagged, label{})
	tags.Set(tagged, tag{})
	if got := w.Query(nil, []ecs.Kind{labels.Kind()}, []ecs.Kind{tags.Kind()}); !slices.Equal(got, []ecs.Handle{plain}) {
		t.Errorf("labelled and not tagged: %v", got)
	}
	w.Destroy(plain)
	tags.Remove(tagged)
	if got := w.Query(nil, []ecs.Kind{labels.Kind()}, []ecs.Kind{tags.Kind()}); !slices.Equal(got, []ecs.Handle{tagged}) {
		t.Errorf("after the changes: %v", got)
	}
}

func TestAPointerNeverReachesAnotherEntityBeforeRecycle(t *testing.T) {
	w := ecs.NewWorld()
	labels := ecs.NewColumn[label](w)
	kept, removed := w.Create(), w.Create()
	labels.Set(kept, label{})
	labels.Set(removed, label{})
	good, stale := labels.Get(kept), labels.Get(removed)
	w.Destroy(removed)
	for range 1000 {
		labels.Set(w.Create(), label{Text: "other"})
	}
	good.Text, stale.Text = "kept", "stale"
	for _, h := range w.Query(nil, []ecs.Kind{labels.Kind()}, nil) {
		if text := labels.Get(h).Text; (text == "kept") != (h == kept) || text == "stale" {
			t.Fatalf("entity %v has the label %q", h, text)
		}
	}
}

// The collector is made to run all the time and to check its own marks, which kills a process whose
// storage moves pointers behind its back. Those settings are read at start, hence the second process.
func TestComponentsWithPointersSurviveTheCollector(t *testing.T) {
	if os.Getenv("GOGC") != "1" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GOGC=1", "GODEBUG=gccheckmark=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.2000s", err, output)
		}
		return
	}
	w, chance := ecs.NewWorld(), rand.New(rand.NewPCG(1, 1))
	labels, tags := ecs.NewColumn[label](w), ecs.NewColumn[tag](w)
	handles := make([]ecs.Handle, 5000)
	text := func(i int) string { return "entity number " + strconv.Itoa(i) }
	create := func(i int) {
		handles[i] = w.Create()
		labels.Set(handles[i], label{text(i), []string{text(i)}})
	}
	for i := range handles {
		create(i)
	}
	for range 200_000 {
		i := chance.IntN(len(handles))
		if got := labels.Get(handles[i]); got.Text != text(i) || got.Parts[0] != text(i) {
			t.Fatalf("entity %d has the label %q", i, *got)
		}
		switch chance.IntN(3) {
		case 0:
			tags.Set(handles[i], tag{})
		case 1:
			tags.Remove(handles[i])
		default:
			w.Destroy(handles[i])
			w.Recycle()
			create(i)
		}
	}
}
