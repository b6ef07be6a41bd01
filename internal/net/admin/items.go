package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// The balance rule keeps a game from making a unique item twice. This file does the same for the items
// that come from outside, in a letter, a repair or a restore.

// duplicate refuses a request that would make a unique item a second time.
type duplicate struct{ error }

// askWithItems puts a request that holds unique items to the core, if check lets it. Their serials are reserved from
// before the check until the core has answered. That may be long after ctx has ended, as in an outage of the store.
func (c *Config) askWithItems(ctx context.Context, goods []port.Amount, check func() (port.Request, error)) error {
	release, err := c.Store.Ledger.Reserve(ctx, serialsOf(goods))
	if err != nil {
		return fmt.Errorf("nothing was done: %w", err)
	}
	request, err := check()
	if err != nil {
		go release()
		return err
	}
	outcome := make(chan error, 1)
	go func() {
		_, err := c.ask(context.Background(), request)
		outcome <- err
		if !errors.Is(err, errUnconfirmed) { // or else the world has ended, and its last checkpoint may still be on its way
			release()
		}
	}()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", errUnconfirmed, ctx.Err())
	}
}

func serialsOf(goods []port.Amount) (serials []int64) {
	for _, a := range goods {
		if a.IsUnique() {
			serials = append(serials, a.Serial)
		}
	}
	return serials
}

// item is what makes two unique items the same one.
type item port.Good

// itemOf leaves out the kind if the serial is from MintUnique, since a release may have renamed it.
// Lower serials are the game's own, and each kind may count from 1.
func itemOf(good port.Good) item {
	if good.Serial >= int64(port.FirstNonPlayerID) {
		return item{Serial: good.Serial}
	}
	return item{port.LedgerText(good.Kind), good.Serial}
}

func countItems(goods []port.Amount) map[item]int64 {
	counts := map[item]int64{}
	for _, a := range goods {
		if a.IsUnique() {
			counts[itemOf(a.Good)] += a.Count
		}
	}
	return counts
}

// arrival is goods that an operator's request would put into the game.
type arrival struct {
	goods    []port.Amount
	replaces []port.Amount // the goods of the save that it replaces
	player   port.Holder   // whose save that is
	stored   bool          // the game itself once stored these goods
}

// checkItems fails with a [duplicate] unless each unique item that would be new is held by nobody.
func (c *Config) checkItems(ctx context.Context, a arrival) error {
	has, had := countItems(a.goods), countItems(a.replaces)
	gained := slices.DeleteFunc(slices.Clone(a.goods), func(g port.Amount) bool { return has[itemOf(g.Good)] <= had[itemOf(g.Good)] })
	var unknown []port.Amount // to the ledger, which hears of a save's goods when it is loaded
	for _, g := range gained {
		if has[itemOf(g.Good)] > 1 {
			return duplicate{fmt.Errorf("this has the %q with the serial %d more than once", g.Kind, g.Serial)}
		}
		last, err := c.Store.Ledger.OfItem(ctx, g.Serial, 0, 1)
		if err != nil {
			return err
		}
		if len(last) == 0 || itemOf(last[0].Good) != itemOf(g.Good) || last[0].Reason == port.ReasonMigration && last[0].To.Place == port.Nowhere {
			unknown = append(unknown, g)
		}
	}
	// In this order, since an item that leaves the first list is then in the second.
	unbooked, err := c.unbooked.holders(ctx, unknown)
	if err != nil {
		return err
	}
	booked, err := c.Store.Ledger.AwaitHolders(ctx, serialsOf(gained))
	if err != nil {
		return fmt.Errorf("nothing was done: %w", err)
	}
	wanted, held := countItems(gained), map[item]bool{}
	for _, h := range slices.Concat(booked, unbooked) {
		if held[itemOf(h.Good)] = true; h.Holder != a.player && wanted[itemOf(h.Good)] > 0 {
			return duplicate{fmt.Errorf("the %q with the serial %d would exist twice, as %s holds it now: take it from there first, or leave it out",
				h.Kind, h.Serial, c.labelOf(ctx, h))}
		}
	}
	for _, g := range unknown {
		// Such an item may lie on the ground as loot that is not stored, or be minted tomorrow.
		if g.Serial >= int64(port.FirstNonPlayerID) && !a.stored && !held[itemOf(g.Good)] {
			return duplicate{fmt.Errorf("the ledger has no %q with the serial %d, and serials from %d up are for the game to mint: give a new item a lower one",
				g.Kind, g.Serial, port.FirstNonPlayerID)}
		}
	}
	return nil
}

func (c *Config) labelOf(ctx context.Context, h store.Holding) string {
	if h.Name == "" && h.Holder.IsPlayer() {
		a, _ := c.Store.Accounts.ByID(ctx, h.Holder.Entity) // without a name, the label has the id
		h.Name = a.Name
	}
	return showHolder(h.Holder, h.Name, h.World).Label
}

var errRepeat = errors.New("the letter is a repeat")

// PostLetter posts a letter from outside, for an admin route or one of the game's own. Call [Handler] first.
// The core posts it at once unless it holds unique items, which must be checked.
func (c *Config) PostLetter(ctx context.Context, post port.Post, entry port.Entry) error {
	if err := c.Store.Letters.CheckRoom(ctx, post.To, post.Type); err != nil {
		return err
	}
	screen := post
	screen.Screen = true
	screened, err := c.ask(ctx, port.Request{Post: &screen, Entry: entry})
	if err != nil || screened == nil {
		return err
	}
	var letter port.Letter
	if err := json.Unmarshal(screened, &letter); err != nil {
		return err
	}
	err = c.askWithItems(ctx, letter.Goods, func() (port.Request, error) {
		// A sender that tries again under its key must not be refused for the items that it sent before.
		if repeat, err := c.Store.Letters.IsRepeat(ctx, letter); repeat || err != nil {
			return port.Request{}, cmp.Or(err, errRepeat)
		}
		return port.Request{Post: &post, Entry: entry}, c.checkItems(ctx, arrival{goods: letter.Goods})
	})
	if errors.Is(err, errRepeat) {
		return nil
	}
	return err
}
