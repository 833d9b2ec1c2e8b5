package azure

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const containerName = "oidc"

// issuer is the HCI's own: two documents in a container that anyone may read.
type issuer struct {
	account   found[armstorage.AccountProperties]
	container found[armstorage.ContainerProperties]
	// published is what an anonymous reader gets.
	published documents
}

// url is empty until Azure has told the account's endpoint, which differs between clouds.
func (i *issuer) url() string {
	if endpoint := val(val(i.account.is.PrimaryEndpoints).Blob); endpoint != "" {
		return strings.TrimSuffix(endpoint, "/") + "/" + containerName
	}
	return ""
}

func (l *look) issuerURL() string {
	if l.supplied.IssuerURL != "" {
		return l.supplied.IssuerURL
	}
	return cmp.Or(l.issuer.url(), l.record.IssuerURL)
}

// accountID is always in a group of Berth's own, where no cluster has a role.
func (l *look) accountID() string {
	return l.idOf(typeAccount, l.names.with(partIdentity), l.names.account(l.subscription))
}

func (l *look) containerID() string {
	return l.accountID() + "/blobServices/default/containers/" + containerName
}

func (l *look) readIssuer(ctx context.Context) error {
	i := &l.issuer
	if l.supplied.IssuerURL != "" {
		return concurrently(ctx, getting(l.session, l.accountID(), &i.account), l.checkSuppliedIssuer)
	}
	if err := getting(l.session, l.accountID(), &i.account)(ctx); err != nil || i.url() == "" || i.account.changing() {
		return err
	}
	reads := []task{getting(l.session, l.containerID(), &i.container)}
	if l.purpose != infra.ToDestroy || !l.LeasedSince.IsZero() {
		reads = append(reads, l.fetching(i.url()+"/"+discoveryPath, &i.published.discovery), l.fetching(i.url()+"/"+keySetPath, &i.published.keySet))
	}
	return concurrently(ctx, reads...)
}

func (l *look) drawIssuer() {
	own := l.supplied.IssuerURL == ""
	if own {
		l.record.IssuerURL = l.issuerURL()
	} else if !l.issuer.account.exists() {
		return
	}
	account := l.placeTagged(l.accountID(), l.issuer.account.item, &infra.Node{Kind: kindAccount, Group: v1alpha1.GroupIdentity, Create: l.createAccount})
	if own {
		l.referenced = append(l.referenced, account)
		l.drawContainer(account, l.requireOpen(account))
	} else if !account.Supplied {
		account.Note = noteSpare
	}
}

func (l *look) newAccount(t tags) armstorage.AccountCreateParameters {
	return armstorage.AccountCreateParameters{
		Location: &l.spec.Location, Tags: t.sdk(),
		Kind: new(armstorage.KindStorageV2), SKU: &armstorage.SKU{Name: new(armstorage.SKUNameStandardLRS)},
		Properties: &armstorage.AccountPropertiesCreateParameters{
			AllowBlobPublicAccess: new(true), EnableHTTPSTrafficOnly: new(true), MinimumTLSVersion: new(armstorage.MinimumTLSVersionTLS12),
		},
	}
}

func (l *look) createAccount(ctx context.Context) (string, error) {
	id, err := l.create(ctx, l.accountID(), l.newAccount(l.ownTags()), &l.issuer.account)
	if f, ok := errors.AsType[*failure](err); ok && f.code == "StorageAccountAlreadyTaken" {
		infra.AsProblem(err).Remedy = "Create the HCI with another subdomain or infra ID, or supply an issuer in " + fieldIssuer + "."
	}
	if err == nil && l.issuer.url() == "" {
		return "", &infra.Problem{Reason: v1alpha1.ReasonWaiting, Cause: "Azure has not told its endpoint yet.", Passing: true, Stale: true}
	}
	return id, err
}

// requireOpen lets Entra ID, which has no key and no fixed address, reach the account.
func (l *look) requireOpen(account *infra.Node) *infra.Node {
	if failed := l.issuer.account; failed.failed() { // it holds nothing yet, and Azure mends it only by the same request
		return l.require(account, false, "Its creation failed.", func(ctx context.Context) error {
			return l.call(ctx, request{method: http.MethodPut, path: account.ID, body: l.newAccount(failed.Tags)})
		})
	}
	is := l.issuer.account.is
	rules := val(is.NetworkRuleSet)
	open := val(is.AllowBlobPublicAccess) && val(is.PublicNetworkAccess) != armstorage.PublicNetworkAccessDisabled &&
		val(rules.DefaultAction) != armstorage.DefaultActionDeny
	return l.require(account, account.Missing() || open || l.issuer.account.changing(), "It does not allow anonymous reads.", func(ctx context.Context) error {
		rules.DefaultAction = new(armstorage.DefaultActionAllow)
		return l.patch(ctx, account.ID, armstorage.AccountUpdateParameters{Properties: &armstorage.AccountPropertiesUpdateParameters{
			AllowBlobPublicAccess: new(true), PublicNetworkAccess: new(armstorage.PublicNetworkAccessEnabled), NetworkRuleSet: &rules,
		}})
	})
}

func (l *look) drawContainer(account, open *infra.Node) {
	id := l.containerID()
	readable := armstorage.BlobContainer{ContainerProperties: &armstorage.ContainerProperties{PublicAccess: new(armstorage.PublicAccessBlob)}}
	// It has no Delete, and goes with the account.
	n := l.place(id, l.issuer.container.item, &infra.Node{
		Kind: kindIssuer, Name: containerName, Group: v1alpha1.GroupIdentity, Mark: account.Mark,
		Needs: []*infra.Node{account, open}, Create: l.creator(id, readable),
	})
	access := cmp.Or(val(l.issuer.container.is.PublicAccess), armstorage.PublicAccessNone)
	l.require(n, n.Missing() || access != armstorage.PublicAccessNone, "Its container does not allow anonymous reads.",
		func(ctx context.Context) error { return l.patch(ctx, id, readable) }, open)

	current := l.IssuerKey != nil && l.issuer.published == documentsFor(l.issuerURL(), l.IssuerKey)
	drift, repair := "Its documents are not those of the signing key.", l.publish
	if l.servesAnotherKey() {
		drift, repair = "It publishes another key, and a cluster may be running on that. Name that key in "+fieldSigningKey+", or delete the cluster.", nil
	}
	setting := l.require(n, current, drift, repair, open)
	if l.IssuerKey != nil {
		setting.Intent = l.keyIntent()
	}
}

// keyIntent makes a new key no drift, so that every policy publishes it.
func (l *look) keyIntent() string { return "key/" + keyID(l.IssuerKey) }

// servesAnotherKey reports whether publishing the key could lock a cluster out: one that runs here
// and was never given it, or one on another hub, of which only the machines tell.
func (l *look) servesAnotherKey() bool {
	if keys := l.issuer.published.keySet; l.IssuerKey == nil || keys == "" || keys == documentsFor(l.issuerURL(), l.IssuerKey).keySet {
		return false
	}
	if l.InUse {
		return !slices.Contains(val(l.Record).Built, l.keyIntent())
	}
	return l.hasMachines()
}

// drawStaleKeys makes all other leftovers wait until the departed cluster's key is worthless.
// A destroy has no next key, and withdraws the old one only if it must wait for an admin.
func (l *look) drawStaleKeys() {
	published, others := l.issuer.published, l.graph.With(infra.Leftover)
	var want documents
	switch {
	case !l.owns(l.node(l.containerID())) || published.keySet == "":
		return
	case l.purpose == infra.ToSweep && l.IssuerKey != nil:
		want = documentsFor(l.issuerURL(), l.IssuerKey)
	case l.purpose == infra.ToDestroy && slices.ContainsFunc(others, func(n *infra.Node) bool { return n.Unexplained }):
		want = documents{published.discovery, noKeys}
	default:
		return
	}
	if published != want {
		n := l.leftover(kindKeySet, l.issuerURL()+"/"+keySetPath)
		n.Holds, n.Revokes = others, true
		n.Delete = func(ctx context.Context) error { return l.upload(ctx, want) }
	}
}

func (l *look) publish(ctx context.Context) error {
	if l.IssuerKey == nil {
		return &infra.Problem{Reason: v1alpha1.ReasonWaiting, Cause: "The HCI has no signing key yet.", Passing: true}
	}
	return l.upload(ctx, documentsFor(l.issuerURL(), l.IssuerKey))
}

func (l *look) upload(ctx context.Context, want documents) error {
	var keys armstorage.AccountListKeysResult
	if err := l.call(ctx, request{method: http.MethodPost, path: l.accountID() + "/listKeys", reply: &keys}); err != nil {
		return err
	}
	signer, err := blob.NewSharedKeyCredential(nameOf(l.accountID()), val(val(cmp.Or(keys.Keys...)).Value))
	if err != nil {
		return errors.New("the storage account's key is malformed")
	}
	return concurrently(ctx, l.uploading(signer, discoveryPath, want.discovery), l.uploading(signer, keySetPath, want.keySet))
}

func (l *look) uploading(signer *blob.SharedKeyCredential, name, content string) task {
	return func(ctx context.Context) error {
		options := l.clientOptions()
		options.PerCallPolicies = []policy.Policy{l.session}
		client, err := blockblob.NewClientWithSharedKeyCredential(l.issuerURL()+"/"+name, signer, &blockblob.ClientOptions{ClientOptions: options})
		if err == nil {
			_, err = client.UploadBuffer(ctx, []byte(content), &blockblob.UploadBufferOptions{HTTPHeaders: &blob.HTTPHeaders{BlobContentType: new("application/json")}})
		}
		return l.explain(actionOf(http.MethodPut, name), err)
	}
}
