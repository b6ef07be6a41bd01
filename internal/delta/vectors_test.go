package delta_test

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/motion"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

// Every client runs the file of vectors, whose form docs/reference/binary.md gives. All but its maps is made here: the frames
// by the encoder, and all that they should give from the scenes, with no decoder involved.

var rewrite = flag.Bool("rewrite", false, "write the vectors of frames and steps afresh")

type stepVector struct {
	Stride int64 `json:"stride"`
	Carry  int64 `json:"carry"`
	Step   int64 `json:"step"`
	Rest   int64 `json:"rest"`
}

var stepVectors = []stepVector{
	{5 * mm / 2, 0, 3, -mm / 2},
	{-5 * mm / 2, 0, -3, mm / 2},
	{5 * mm / 2, -1, 2, mm/2 - 1},
	{-5 * mm / 2, 1, -2, 1 - mm/2},
	{-5 * mm / 2, mm / 2, -2, 0},
	{1, mm/2 - 1, 1, -mm / 2},
	{-1, 1, 0, 0},
	{0, mm / 2, 0, mm / 2},
	{0, -mm / 2, 0, -mm / 2},
	{motion.MaxStride, mm / 2, 1<<35 + 1, -mm / 2},
	{-motion.MaxStride, 1 - mm/2, -1 << 35, 1 - mm/2},
}

func TestSteps(t *testing.T) {
	for _, v := range stepVectors {
		rest := motion.Fine{2: v.Carry}
		if step := motion.Advance(&motion.Fine{2: v.Stride}, &rest); step != (ecs.Offset{Z: float64(v.Step)}) || rest != (motion.Fine{2: v.Rest}) {
			t.Errorf("%+v: got %v and %v", v, step, rest)
		}
	}
}

// story returns the scenes of one player. Each act changes it by hand, and says where it ends up.
func story(first motion.Pose, components values, acts ...func(*actor)) []scene {
	scenes := []scene{{tick: 800, reset: true, actors: map[ecs.Entity]actor{7: {Pose: first, handle: 3, name: "Zoë", components: components}}}}
	for _, act := range acts {
		s := scenes[len(scenes)-1].next()
		player := s.actors[7]
		act(&player)
		s.actors[7] = player
		scenes = append(scenes, s)
	}
	return scenes
}

func is(at ecs.Position, stride, carry motion.Fine) func(*actor) {
	return func(t *actor) { t.Pose = motion.Pose{At: at, Stride: stride, Carry: carry} }
}

func has(name, text string) func(*actor) {
	return func(t *actor) { t.components[name] = json.RawMessage(text) }
}

func sessions() map[string][]scene {
	var none motion.Fine
	stride, halves := motion.Fine{5 * mm / 2, -5 * mm / 2}, motion.Fine{-mm / 2, mm / 2}
	beyond := func(x, y int64) ecs.Position {
		return ecs.Position{X: far.Add(ecs.Int(x)), Y: ecs.Int(y).Sub(far)}
	}
	ends := func(short int64) ecs.Position {
		return ecs.Position{X: most.Sub(ecs.Int(short)), Y: least.Add(ecs.Int(short))}
	}
	random, r := []scene{{}}, rand.New(rand.NewPCG(3, 0))
	for range 24 {
		random = append(random, anyNext(r, random[len(random)-1]))
	}
	return map[string][]scene{
		"halves round away from zero, and a carry outlasts a stop": story(motion.Pose{}, nil,
			is(ecs.At(3, -3, 0), stride, halves), is(ecs.At(5, -5, 0), stride, none), is(ecs.At(8, -8, 0), stride, halves),
			is(ecs.At(8, -8, 0), none, halves), is(ecs.At(8, -8, 0), none, halves), is(ecs.At(10, -10, 0), stride, none)),
		"a bent step and a blocked one, at 2^100": story(motion.Pose{At: beyond(0, 0), Stride: stride, Carry: halves}, nil,
			is(beyond(2, -2), stride, none), is(beyond(5, -2), stride, halves), is(beyond(5, -2), stride, none), is(beyond(8, -5), stride, halves)),
		"steps stop at the ends of the range, and a jump goes from end to end": story(motion.Pose{At: ends(4)}, nil,
			is(ends(1), stride, halves), is(ends(0), stride, none), is(ends(0), stride, halves),
			func(t *actor) { t.At, t.Stride, t.teleported = ecs.Position{X: least, Y: most, Z: least}, none, true },
			func(t *actor) { t.teleported = true }),
		"nowhere": story(motion.Pose{Nowhere: true}, values{},
			has("rank", "1"), is(ecs.At(10, 20, 30), motion.Fine{2: mm}, none), is(ecs.At(10, 20, 31), motion.Fine{2: mm}, none),
			func(t *actor) { t.Nowhere = true }, func(*actor) {}, is(ecs.Position{}, none, none)),
		"patches count bytes, and may split a character": story(motion.Pose{}, values{"bag": []byte(`{"first":"盾","second":"épée","coins":100}`)},
			has("bag", `{"first":"盿","second":"épée","coins":100}`), has("bag", `{"second":"épée","first":"盿","coins":95}`),
			has("stun", "null"), func(t *actor) { delete(t.components, "bag") }, has("bag", "{}")),
		"a bit of everything": random[1:],
	}
}

// refusals are frames that no client may take after this one: a reset, of entity 7 with the handle 3
// and the component a, which is "abcdef" in its quotes.
const beforeRefusals = "01 13 00 03 07 00 10 0161 10 2261626364656622 00 00"

var refusals = []struct{ why, frame, says string }{
	{"an empty frame", "", "cut short"},
	{"a list with no end", "02 20 03 00", "cut short"},
	{"bytes past the end", "02 00 00", "past its end"},
	{"JSON that is announced and missing", "02 80", "JSON"},
	{"a change of a stranger", "02 20 04 00 00", "not in view"},
	{"a despawn of a stranger", "02 04 04 00 00", "not in view"},
	{"a change after a despawn", "02 24 03 00 00 03 00 00", "not in view"},
	{"two changes of one entity", "02 20 03 00 03 00 00", "is in the frame already"},
	{"a handle that is in use", "02 10 03 08 00 00 00", "in use"},
	{"the top bit", "02 20 03 80 00", "mean nothing"},
	{"a stride while nowhere", "02 20 03 41 02 02 00", "mean nothing"},
	{"a stride of 2^51+1", "02 20 03 01 8280808080808008 00 00", "out of range"},
	{"a carry of -32769", "02 20 03 02 818004 00 00", "out of range"},
	{"a shift of 129 bits", "02 20 03 04" + strings.Repeat("80", 18) + "04 00 00", "128 bits"},
	{"a value that claims 2^47 bytes", "02 20 03 10 0161 80808080808040", "cut short"},
	{"a value that is not JSON", "02 20 03 10 0161 02 7b 00 00", "JSON"},
	{"a value twice", "02 20 03 10 0161 05 1100 0161 05 1100 00 00", "twice"},
	{"a patch of nothing", "02 20 03 10 0162 05 1100 00 00", "does not hold"},
	{"a patch after a reset", "02 11 03 07 00 10 0161 05 1100 00 00", "does not hold"},
	{"a patched event", "02 40 0161 05 1100 00", "does not hold"},
	{"a copy from before the start", "02 20 03 10 0161 05 0301 00 00", "copies more"},
	{"a copy from past the end", "02 20 03 10 0161 05 1102 00 00", "copies more"},
	{"copies that total more than the old value", "02 20 03 10 0161 09 0f00 0f0b 00 00", "copies more"},
	{"a removed resource", "02 08 0161 00 00", "the value"},
}

func unhex(t *testing.T, digits string) []byte {
	frame, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func TestAfterARefusalOnlyAResetIsTaken(t *testing.T) {
	var mirror delta.Mirror
	for _, refusal := range refusals {
		if _, err := follow(&mirror, []byte{2}); err == nil || !strings.Contains(err.Error(), "not a reset") {
			t.Errorf("before %s: %v", refusal.why, err)
		}
		if _, err := follow(&mirror, unhex(t, beforeRefusals)); err != nil {
			t.Fatal(err)
		}
		if _, err := follow(&mirror, unhex(t, refusal.frame)); err == nil || !strings.Contains(err.Error(), refusal.says) {
			t.Errorf("%s: got %v, want %q", refusal.why, err, refusal.says)
		}
	}
}

func TestTheVectorsAreWhatTheServerSends(t *testing.T) {
	type object = map[string]any
	lines := func(rows []string) string { return "[\n" + strings.Join(rows, ",\n") + "\n]" }
	var steps, walks, stories, refused []string
	for _, v := range stepVectors {
		steps = append(steps, string(marshal(v)))
	}
	for _, v := range walkVectors {
		walks = append(walks, string(marshal(v)))
	}
	all := sessions()
	for _, name := range keys(all, nil) {
		var frames []string
		var before scene
		for _, s := range all[name] {
			entities, inView := []protocol.Entity{}, s.entities()
			for _, id := range keys(inView, nil) {
				entities = append(entities, inView[id])
			}
			view := object{"entities": entities, "resources": s.next().resources}
			frames = append(frames, fmt.Sprintf(`{"frame":"%x","update":%s,"view":%s}`, s.binary(before), s.json(before), marshal(view)))
			before = s
		}
		stories = append(stories, fmt.Sprintf(`{"name":%q,"ticks":%s}`, name, lines(frames)))
	}
	for _, r := range refusals {
		refused = append(refused, fmt.Sprintf(`{"name":%q,"after":"%x","frame":"%x","says":%q}`, r.why, unhex(t, beforeRefusals), unhex(t, r.frame), r.says))
	}
	testkit.CheckVectors(t, *rewrite, map[string]string{"steps": lines(steps), "walks": lines(walks), "sessions": lines(stories), "refusals": lines(refused)})
}
