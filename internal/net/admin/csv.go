package admin

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"regexp"
)

// csvFile is an answer for a spreadsheet. Its strings may be players' text; its other cells are numbers and dates.
type csvFile struct {
	name string
	rows [][]any
	more func() ([][]any, error) // if set, gives further rows until it has none
}

func (call call) wantsCSV() (bool, error) {
	format := call.request.URL.Query().Get("format")
	if format != "" && format != "json" && format != "csv" {
		return false, badRequest("format is json or csv")
	}
	return format == "csv", nil
}

// formula finds where a spreadsheet could start one. In many countries it splits cells at semicolons, whatever the quotes say.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s\p{Z}"]*[-+=@－＋＝＠])`)

func (f csvFile) send(w http.ResponseWriter) (err error) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+f.name+`.csv"`)
	io.WriteString(w, "\uFEFF") // without which Excel does not read UTF-8
	out := csv.NewWriter(w)
	for rows := f.rows; len(rows) > 0 && err == nil; rows, err = f.more() {
		for _, row := range rows {
			out.Write(cellsOf(row))
		}
		if out.Flush(); f.more == nil || out.Error() != nil {
			return out.Error()
		}
	}
	return err
}

func cellsOf(row []any) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		if text, isText := cell.(string); isText {
			for formula.MatchString(text) { // as one match may span the start of another
				text = formula.ReplaceAllString(text, "$1'$2")
			}
			cell = text
		}
		cells[i] = fmt.Sprint(cell)
	}
	return cells
}
