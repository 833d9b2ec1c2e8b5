package standin

import (
	"context"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// checkIssuer makes sure that Entra ID could verify a token that the cluster has signed.
func (c *azureCluster) checkIssuer(ctx context.Context) error {
	discovery, err := c.fetch(c.Spec.IssuerURL + "/.well-known/openid-configuration")
	if err != nil {
		return err
	}
	keySet, err := c.fetch(discovery.Text("jwks_uri"))
	if err != nil {
		return err
	}
	return errors.Join(
		need(discovery.Text("issuer") == c.Spec.IssuerURL, "the issuer %s calls itself %q", c.Spec.IssuerURL, discovery.Text("issuer")),
		need(slices.Contains(discovery.Texts("id_token_signing_alg_values_supported"), "RS256"), "the issuer does not offer RS256"),
		c.checkPublished(ctx, keySet.Objects("keys")))
}

// fetch reads as anyone on the internet would.
func (c *azureCluster) fetch(url string) (document object, err error) {
	data, err := c.subscription.ReadBlob(url)
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", url, err)
	}
	return document, nil
}

func (c *azureCluster) checkPublished(ctx context.Context, published []object) error {
	var secret corev1.Secret
	err := c.hub.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: c.Spec.ServiceAccountSigningKey.Name}, &secret)
	key := signingKeyIn(secret.Data["key"])
	if key == nil {
		return client.IgnoreNotFound(err) // checkSecrets says what is wrong
	}
	want, err := webKey(&key.PublicKey)
	matches := func(k object) bool {
		return k.Text("kty") == "RSA" && k.Text("kid") == want.Text("kid") && k.Text("n") == want.Text("n") && k.Text("e") == want.Text("e")
	}
	return errors.Join(err, need(slices.ContainsFunc(published, matches), "the issuer does not publish the key in Secret %s", secret.Name))
}

// webKey has the ID that kube-apiserver puts in its tokens.
func webKey(key *rsa.PublicKey) (object, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	id, encode := sha256.Sum256(der), base64.RawURLEncoding.EncodeToString
	return object{"kid": encode(id[:]), "n": encode(key.N.Bytes()), "e": encode(big.NewInt(int64(key.E)).Bytes())}, err
}
