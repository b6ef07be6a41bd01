package admin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
)

// replacement is a save that an operator puts in place of a player's, by a repair or a restore.
type replacement struct {
	*Config
	request port.Request
	goods   []port.Amount // that it holds
}

// newReplacement fails unless the game can load the save.
func (c *Config) newReplacement(ctx context.Context, a account.Account, save []byte, action, detail string) (*replacement, error) {
	goods, err := c.countGoods(ctx, save)
	request := port.Request{Repair: &port.Repair{Player: a.ID, Name: a.Name, Save: save}, Entry: entry(ctx, a.ID, action, detail)}
	return &replacement{c, request, goods}, err
}

// countGoods returns what a player would have who logged in with a save. It is nil if the game declares no goods.
func (c *Config) countGoods(ctx context.Context, save []byte) (goods []port.Amount, err error) {
	counted, err := c.ask(ctx, port.Request{Repair: &port.Repair{Save: save, DryRun: true}})
	if err == nil {
		err = json.Unmarshal(counted, &goods)
	}
	return goods, err
}

// write has the core write the save, unless that would make a unique item a second time.
func (r *replacement) write(ctx context.Context) error {
	if !slices.ContainsFunc(r.goods, port.Amount.IsUnique) {
		_, err := r.ask(ctx, r.request)
		return err
	}
	return r.askWithItems(ctx, r.goods, func() (port.Request, error) {
		repair, request := *r.request.Repair, r.request // the core may keep what it is given
		a, digest, err := r.arrival(ctx)
		if err != nil {
			return request, err
		}
		// The player could give an item away until the core has taken it over.
		repair.Replaces, request.Repair = digest, &repair
		return request, r.checkItems(ctx, a)
	})
}

// arrival sets the save's goods against those of the stored save, whose digest it returns too.
func (r *replacement) arrival(ctx context.Context) (a arrival, digest []byte, err error) {
	repair := r.request.Repair
	stored, err := r.Store.Peek(ctx, repair.Player)
	if err != nil {
		return a, nil, err
	}
	a = arrival{goods: r.goods, player: port.Holder{Place: port.OnEntity, Entity: repair.Player}, stored: repair.Restore != nil}
	if a.replaces, err = r.countGoods(ctx, port.JoinSave(stored.Save, stored.Parts)); statusOf(err) == http.StatusBadRequest { // it is damaged
		a.replaces, err = r.Store.Ledger.Balance(ctx, repair.Player)
	}
	return a, stored.Digest(), err
}

// restorePreview is what restoring a version would do to goods.
type restorePreview struct {
	Declared bool          `json:"declared"` // the game declares goods
	Creates  []port.Amount `json:"creates"`
	Destroys []port.Amount `json:"destroys"`
	Refusal  string        `json:"refusal,omitempty"`
}

func (c historyRoutes) previewRestore(ctx context.Context, call call) (any, error) {
	_, save, err := c.version(ctx, call, call.request.PathValue("version"))
	if err != nil {
		return nil, err
	}
	r, err := c.newReplacement(ctx, call.account, save, "", "")
	if err != nil {
		return nil, err
	}
	r.request.Repair.Restore = new(port.Restore)
	a, _, err := r.arrival(ctx)
	if err != nil {
		return nil, err
	}
	preview := restorePreview{Declared: r.goods != nil, Creates: []port.Amount{}, Destroys: []port.Amount{}}
	for _, change := range persist.Difference(a.replaces, a.goods) {
		if change.Count > 0 {
			preview.Creates = append(preview.Creates, change)
		} else {
			preview.Destroys = append(preview.Destroys, port.Amount{Good: change.Good, Count: -change.Count})
		}
	}
	if err = c.checkItems(ctx, a); errors.As(err, new(duplicate)) {
		preview.Refusal, err = err.Error(), nil
	}
	return preview, err
}
