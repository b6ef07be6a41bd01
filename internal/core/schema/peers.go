package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// During a release, the worlds on one store run different builds. Each publishes the shapes of its
// saved components, so that no player is sent to a world that would refuse the save.

// DescribeComponents returns the shapes of the saved components, for [Registry.CheckPeer] in other worlds.
func (r *Registry) DescribeComponents() string {
	text, _ := json.Marshal(r.savedComponents()) // names and numbers cannot fail
	return string(text)
}

func (r *Registry) savedComponents() map[string]servedType {
	all := map[string]servedType{}
	for _, c := range r.components {
		if c.Saved && !c.Resource {
			all[c.Name] = servedType{c.Version(), r.storedShape(c.shape, nil)}
		}
	}
	return all
}

// CheckPeer returns an error if the build that is described could refuse a player's save that this one writes.
// It goes by the types and not by one player's values, which can still change as that player leaves.
func (r *Registry) CheckPeer(described string) error {
	var peer map[string]servedType
	if err := json.Unmarshal([]byte(described), &peer); err != nil {
		return err
	}
	own := r.savedComponents()
	for _, c := range r.components {
		ours, saved := own[c.Name]
		if !saved || c.Resource {
			continue
		}
		for _, former := range c.FormerNames {
			if peer[former].Shape != nil {
				return fmt.Errorf("it knows the component %q as %q", c.Name, former)
			}
		}
		switch theirs := peer[c.Name]; {
		case theirs.Shape == nil || theirs.Version > ours.Version: // it keeps what it does not know, and migrates what is older
		case theirs.Version < ours.Version:
			return fmt.Errorf("it has version %d of the component %q, and this world has version %d", theirs.Version, c.Name, ours.Version)
		default:
			if path, fits := ours.Shape.fits(theirs.Shape, "", false); !fits {
				return fmt.Errorf("it cannot read %s of the component %q", describePath(path), c.Name)
			}
		}
	}
	return nil
}

func describePath(path string) string {
	if path == "" {
		return "the type"
	}
	return fmt.Sprintf("the field %q", strings.TrimPrefix(path, "."))
}

// fits reports whether a reader can load any value of this shape, or else the path at which it cannot.
// A reader keeps the fields that it lacks, except inside a slice or a map.
func (o *storedShape) fits(reader *storedShape, path string, inCollection bool) (where string, ok bool) {
	switch {
	case reader == nil:
		return path, !inCollection
	case o.Version != reader.Version:
		return path, o.Version < reader.Version
	case o.Kind != reader.Kind || o.KeyVersion > reader.KeyVersion || o.KeyVersion == reader.KeyVersion && o.Key != reader.Key:
		return path, false
	case o.Elem != nil:
		return o.Elem.fits(reader.Elem, path+"[]", true)
	}
	for name, version := range o.Embeds {
		if version > reader.Embeds[name] {
			return path, false
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Fields)) {
		if where, ok := o.Fields[name].fits(reader.Fields[name], path+"."+name, inCollection); !ok {
			return where, false
		}
	}
	return "", true
}
