package sqlstore

import "testing"

// Any process on the database can notify the channel, as can a world of a later release.
func FuzzReceive(f *testing.F) {
	f.Add("2 1 1\n" + `{"Topic":"chat"}` + "\nletter 7\nreleased 7")
	f.Add("0 0 1\nletter -1\nnotice 1\n{}")
	f.Fuzz(func(t *testing.T, batch string) {
		r := receiver{db: &db{}, run: &run{id: 1}, last: map[int64]position{}}
		r.receive(batch)
		r.db.heard.Take()
		r.receive(batch)
		if again := r.db.heard.Take(); len(again.Events) > 0 {
			t.Errorf("a batch that came twice published %v again", again.Events)
		}
	})
}
