// Package mockauth protects an MCP handler with OAuth: it plays the protected resource and its
// authorization server, as a Config describes them, and judges each request of the client.
// It approves every authorization request at once, and never sends a request of its own.
package mockauth

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/mcp-conform/mcp-conform/internal/oauth"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// Options say how a Server treats its clients.
type Options struct {
	// Ledger, if set, takes the verdicts on the client.
	Ledger *verdict.Ledger
	// Trial says that there is one client, under test. The server then goes on past its
	// faults, so that one run names them all, and keeps a journal.
	Trial bool
}

// Server is a protected resource and its authorization servers.
type Server struct {
	config  Config
	options Options
	key     []byte

	mutex sync.Mutex
	// authorities are the authorization servers. The resource trusts the first, until it moves to the next.
	authorities []*authority
	trusted     int
	codes       map[string]*grant
	tokens      map[string]*accessToken
	refreshes   map[string]*refreshToken
	told        told
	journal     []Step
}

// authority is one authorization server.
type authority struct {
	// origin is empty if it is the resource's.
	origin  string
	clients map[string]*Client
	// sought lists the paths at which the client looked for its metadata, until found is set.
	sought search
}

// New returns a server whose authorization server shares the resource's origin.
func New(config Config, options Options) *Server {
	s := &Server{
		config: config.withDefaults(), options: options, key: []byte(rand.Text()),
		codes: map[string]*grant{}, tokens: map[string]*accessToken{}, refreshes: map[string]*refreshToken{},
	}
	s.told.refusals = map[string]int{}
	first := &authority{clients: map[string]*Client{}}
	for _, client := range s.config.Clients {
		first.clients[client.ID] = &client
	}
	s.authorities = []*authority{first}
	return s
}

// Protect returns a handler that lets authorized requests through to next.
func (s *Server) Protect(next http.Handler) http.Handler {
	return s.handler(next, func(v *visit) *answer {
		if first := s.authorities[0]; first.origin == "" {
			if answer := s.routeAuthority(first, v); answer != nil {
				return answer
			}
		}
		return s.routeResource(v)
	})
}

// Authority returns the handler of an authorization server that has an origin of its own. The first
// call moves the server there. After a second, the resource changes over once it has served a request.
func (s *Server) Authority(origin string) http.Handler {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	a := s.authorities[0]
	if a.origin != "" {
		a = &authority{clients: map[string]*Client{}}
		s.authorities = append(s.authorities, a)
	}
	a.origin = origin
	return s.handler(nil, func(v *visit) *answer {
		if answer := s.routeAuthority(a, v); answer != nil {
			return answer
		}
		return notFound()
	})
}

// visit is one request, and what was judged of it.
type visit struct {
	*http.Request
	body    []byte
	origin  string
	rulings []ruling
}

type ruling struct {
	id, broken string
	// cause is the earlier exchange that the request is judged against.
	cause []*wire.Event
}

// judge records a verdict, and returns whether the rule was kept.
func (v *visit) judge(id string, kept bool, format string, args ...any) bool {
	return v.judgeAfter(nil, id, kept, format, args...)
}

func (v *visit) judgeAfter(cause []*wire.Event, id string, kept bool, format string, args ...any) bool {
	ruling := ruling{id: id, cause: cause}
	if !kept {
		ruling.broken = fmt.Sprintf(format, args...)
	}
	v.rulings = append(v.rulings, ruling)
	return kept
}

// answer is what a visit gets. With no status, it is passed to the MCP handler.
type answer struct {
	kind   Kind
	status int
	header http.Header
	body   map[string]any
	// keep, if set, receives the exchange.
	keep *[]*wire.Event
}

func notFound() *answer {
	return &answer{kind: Miss, status: http.StatusNotFound, body: map[string]any{"error": "not_found"}}
}

// refuse answers with an OAuth error that repeats the last rule broken, unless why says otherwise.
func (v *visit) refuse(status int, code, why string) *answer {
	for _, ruling := range slices.Backward(v.rulings) {
		if why == "" {
			why = ruling.broken
		}
	}
	return &answer{kind: Refused, status: status, body: map[string]any{"error": code, "error_description": why}}
}

// objects reports whether a broken rule ends the request.
func (s *Server) objects(kept bool) bool { return !kept && !s.options.Trial }

func (s *Server) handler(next http.Handler, route func(*visit) *answer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(io.LimitReader(r.Body, oauth.LargestBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		v := &visit{Request: r, body: body, origin: "http://" + r.Host}
		if r.TLS != nil {
			v.origin = "https://" + r.Host
		}
		answer, text := s.decide(v, route)
		if answer.status == 0 {
			passed := *r
			passed.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body))
			next.ServeHTTP(w, &passed)
			return
		}
		maps.Copy(w.Header(), answer.header)
		if text != nil {
			w.Header().Set("Content-Type", "application/json")
		}
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(answer.status)
		_, _ = w.Write(text) // a client that has left needs no answer
	})
}

func (s *Server) decide(v *visit, route func(*visit) *answer) (*answer, []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	answer := route(v)
	var text []byte
	if answer.body != nil {
		text, _ = json.Marshal(answer.body) // only strings, numbers and valid JSON go in
	}
	evidence := oauth.Evidence(&wire.Exchange{
		Method: v.Method, URL: v.origin + v.URL.RequestURI(), RequestHeader: v.Header,
		Status: answer.status, ResponseHeader: answer.header,
	}, v.body, text)
	if answer.keep != nil {
		*answer.keep = evidence
	}
	s.record(v, answer.kind, evidence)
	return answer, text
}
