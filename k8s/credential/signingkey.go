package credential

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"

	"k8s.io/client-go/util/keyutil"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// SigningKeyKey is where a Secret holds a signing key, for Berth as for HyperShift.
const SigningKeyKey = "key"

// SigningKeySecret names the Secret with the key that signs an HCI's service account tokens, and says
// whether it is Berth's own to make and replace. It is nil where each cluster makes a key for itself.
func SigningKeySecret(hci *v1alpha1.HostedClusterInfrastructure, cloud infra.Platform) (ref *v1alpha1.SecretReference, own bool) {
	switch values := hci.Spec.Infrastructure; {
	case values != nil && values.ServiceAccountSigningKey != nil:
		return values.ServiceAccountSigningKey, false
	case cloud != nil && cloud.NeedsSigningKey() && !hci.ValuesOnly():
		return &v1alpha1.SecretReference{Name: hci.InfraID() + "-signing-key"}, true
	}
	return nil, false
}

// HasOwnSigningKey reports whether Signing is there, and is the Secret that Berth made for this infra ID.
func (s Secrets) HasOwnSigningKey() bool {
	return s.OwnSigning && s.Signing != nil && s.Signing.Labels[v1alpha1.LabelSigningKeyOf] == s.hci.InfraID()
}

// SigningKey returns the HCI's signing key. It is nil where there is none, or Berth has yet to make its own.
func (s Secrets) SigningKey() (*rsa.PrivateKey, error) {
	if s.SigningRef == nil || s.OwnSigning && s.Signing == nil {
		return nil, nil
	}
	problem := &infra.Problem{Reason: v1alpha1.ReasonSigningKeyInvalid, Field: "spec.infrastructure.serviceAccountSigningKey.name"}
	parsed, _ := keyutil.ParsePrivateKeyPEM([]byte(valuesOf(s.Signing).Get(SigningKeyKey)))
	switch key, isRSA := parsed.(*rsa.PrivateKey); {
	case s.Signing == nil:
		problem.Cause = fmt.Sprintf("Secret %q does not exist in namespace %q.", s.SigningRef.Name, s.hci.Namespace)
		problem.Remedy = "Create it with the issuer's signing key, or name another."
	case s.OwnSigning && !s.HasOwnSigningKey():
		problem.Cause = fmt.Sprintf("Berth keeps its signing key in Secret %q, but one of that name is someone else's.", s.SigningRef.Name)
		problem.Remedy = "Rename that Secret, or name it in the HCI as the signing key."
	case !isRSA:
		problem.Cause = fmt.Sprintf("Key %q of Secret %q is not an RSA private key.", SigningKeyKey, s.SigningRef.Name)
		problem.Remedy = "Store it there in PEM form, without a passphrase."
	default:
		return key, nil
	}
	return nil, problem
}

// EncodeSigningKey returns a key as PKCS#1, the only form that HyperShift reads.
func EncodeSigningKey(key *rsa.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: keyutil.RSAPrivateKeyBlockType, Bytes: x509.MarshalPKCS1PrivateKey(key)})
}
