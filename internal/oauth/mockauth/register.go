package mockauth

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/mcp-conform/mcp-conform/internal/oauth"
)

const keysPath = "/keys"

// routeAuthority answers the requests that are an authorization server's, and returns nil for others.
func (s *Server) routeAuthority(a *authority, v *visit) *answer {
	if strings.Contains(v.URL.Path, oauth.ServerWellKnown) || strings.Contains(v.URL.Path, oauth.OpenIDWellKnown) {
		return s.serveServerMetadata(a, v)
	}
	switch v.URL.Path {
	case s.config.EndpointPath + oauth.AuthorizePath:
		return s.authorize(a, v)
	case s.config.EndpointPath + oauth.TokenPath:
		return s.issue(a, v)
	case s.config.EndpointPath + oauth.RegisterPath:
		if s.config.offers(dynamic) {
			return s.register(a, v)
		}
	case s.config.EndpointPath + keysPath:
		return &answer{kind: Open, status: http.StatusOK, body: map[string]any{"keys": []string{}}}
	}
	return nil
}

func (s *Server) register(a *authority, v *visit) *answer {
	request := oauth.Object(v.body)
	if !v.judge(ruleWellFormed, v.Method == http.MethodPost && request.Exists(), "a registration request is a POST of a JSON object") {
		return v.refuse(http.StatusBadRequest, "invalid_client_metadata", "")
	}
	client := &Client{
		ID: "client-" + rand.Text(), dynamic: true, method: request.Get("token_endpoint_auth_method").Str,
		redirects: oauth.Strings(request.Get("redirect_uris")), grants: oauth.Strings(request.Get("grant_types")),
	}
	for _, redirect := range client.redirects {
		if s.objects(judgeRedirect(v, redirect)) {
			return v.refuse(http.StatusBadRequest, "invalid_redirect_uri", "")
		}
	}
	kind := request.Get("application_type")
	known := v.judge(ruleApplicationType, kind.Str == "native" || kind.Str == "web", `application_type: want "native" or "web", got %s`, orNothing(kind.Raw))
	remote := func(redirect string) bool { return !oauth.Loopback(oauth.Parse(redirect)) }
	if known && len(client.redirects) > 0 && !slices.ContainsFunc(client.redirects, remote) {
		v.judge(ruleNative, kind.Str == "native", `every redirect URI is on localhost, but application_type is "web"`)
	}
	if slices.Contains(client.grants, oauth.RefreshGrant) {
		v.judge(ruleRefreshGrant, true, "")
	}

	if !slices.Contains(s.config.TokenMethods, client.method) {
		client.method = s.config.TokenMethods[0]
	}
	a.clients[client.ID] = client
	body := map[string]any{}
	for name, value := range request.Map() {
		body[name] = value.Value()
	}
	body["client_id"], body["token_endpoint_auth_method"] = client.ID, client.method
	if client.method == oauth.SecretBasic || client.method == oauth.SecretPost {
		client.Secret = "secret-" + rand.Text()
		body["client_secret"], body["client_secret_expires_at"] = client.Secret, 0
	}
	return &answer{kind: Registration, status: http.StatusCreated, body: body}
}

func judgeRedirect(v *visit, redirect string) bool {
	return v.judge(ruleRedirectSecure, oauth.Secure(oauth.Parse(redirect)), "the redirect URI %q is neither on localhost nor HTTPS", redirect)
}

// judgeRefreshGrant judges a client that has shown, as the text says, that it wants refresh tokens.
func judgeRefreshGrant(v *visit, client *Client, shown string) {
	if client.dynamic {
		v.judge(ruleRefreshGrant, slices.Contains(client.grants, oauth.RefreshGrant),
			"the client %s, but registered grant_types without refresh_token", shown)
	}
}

// identify returns the client that an id names at an authorization server, and whether it may go on.
func (s *Server) identify(a *authority, v *visit, id string) (client *Client, known bool) {
	client = a.clients[id]
	if a != s.authorities[0] {
		v.judge(ruleBinding, client != nil || s.authorities[0].clients[id] == nil,
			"the client id that the former authorization server issued was sent to the new one")
	}
	if client != nil {
		return client, true
	}
	if address := oauth.Parse(id); address.Host != "" {
		offered := v.judge(ruleDocumentOffered, s.config.offers(document),
			"the client id is a URL, but the authorization server does not set client_id_metadata_document_supported")
		lawful := v.judge(ruleDocumentURL, address.Scheme == "https" && address.Path != "" && address.Fragment == "" && address.User == nil,
			"client_id: want an https URL with a path, and no fragment or user name, got %q", id)
		if offered {
			v.judge(ruleDocumentUsed, true, "")
		}
		known = offered && lawful
	}
	return &Client{ID: id}, known
}

func orNothing(text string) string {
	if text == "" {
		return "nothing"
	}
	return text
}
