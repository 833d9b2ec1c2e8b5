package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/aws"
	"github.com/berth-hcp/berth/infra/azure"
	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/k8s/cluster"
	"github.com/berth-hcp/berth/k8s/controller"
	"github.com/berth-hcp/berth/k8s/credential"
	"github.com/berth-hcp/berth/k8s/hosting"
	"github.com/berth-hcp/berth/k8s/hub"
	"github.com/berth-hcp/berth/k8s/session"
	"github.com/berth-hcp/berth/server"
	"github.com/berth-hcp/berth/server/rest"
	"github.com/berth-hcp/berth/server/signin"
)

type serveFlags struct {
	hubFlags
	leaderElect    bool
	verifyInterval time.Duration
	azure          azure.Settings
	web            server.Config
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the console and the REST API, and run the engine",
		Long: `Serve the console and the REST API, and run the engine while this replica is the leader.

Kubernetes bearer tokens always work. Browser sign-in needs --external-url and the --oidc flags.
AWS_ENDPOINT_URL, if set, replaces AWS's endpoints. No key is ever taken from the environment.`,
		Example: `  berth serve --listen :8443 --tls-cert-file tls.crt --tls-key-file tls.key \
    --external-url https://berth.example.com \
    --oidc-issuer-url https://sso.example.com --oidc-client-id berth --oidc-client-secret-file secret \
    --oidc-username-claim email --oidc-groups-claim groups`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.serve(cmd.Context()) },
	}
	f.addTo(cmd.Flags())
	return cmd
}

func (f *serveFlags) addTo(flags *pflag.FlagSet) {
	f.hubFlags.addTo(flags)
	flags.BoolVar(&f.leaderElect, "leader-elect", true, "elect one replica to run the engine; turn it off only if there is no other")
	flags.DurationVar(&f.verifyInterval, "verify-interval", 10*time.Minute, "how often to compare each HCI with the cloud")
	flags.StringVar(&f.web.Listen, "listen", "127.0.0.1:8080", "address to serve on")
	flags.StringVar(&f.web.TLSCertFile, "tls-cert-file", "", "certificate to serve HTTPS with; read again when it changes")
	flags.StringVar(&f.web.TLSKeyFile, "tls-key-file", "", "key of that certificate")
	flags.StringVar(&f.web.Console.Banner, "banner", "", "a line of text to show on every page")

	flags.StringVar(&f.azure.AuthorityHost, "azure-authority-host", "", "URL to sign in to Azure at (default that of each credential's cloud)")
	flags.StringVar(&f.azure.ResourceManager, "azure-resource-manager-endpoint", "", "URL of Azure Resource Manager (default that of each credential's cloud)")
	flags.StringVar(&f.azure.CAFile, "azure-ca-file", "", "CA certificates to trust for Azure and for OIDC issuers, besides the system's")

	signIn, oidc := &f.web.SignIn, &f.web.SignIn.OIDC
	flags.StringVar(&signIn.ExternalURL, "external-url", "", "where browsers reach Berth; the redirect URI is this and "+signin.CallbackPath)
	flags.DurationVar(&signIn.SessionLifetime, "session-lifetime", signin.DefaultSessionLifetime, "how long a browser stays signed in")
	flags.StringVar(&oidc.IssuerURL, "oidc-issuer-url", "", "the OIDC provider; turns browser sign-in on")
	flags.StringVar(&oidc.ClientID, "oidc-client-id", "", "Berth's client ID at the provider")
	flags.StringVar(&oidc.ClientSecretFile, "oidc-client-secret-file", "", "file with the client secret")
	flags.StringVar(&oidc.CAFile, "oidc-ca-file", "", "CA certificates to trust for the provider, in place of the system's")
	flags.StringSliceVar(&oidc.Scopes, "oidc-scopes", nil, "scopes to ask for besides openid (default email,profile)")
	flags.StringVar(&oidc.UsernameClaim, "oidc-username-claim", "sub", "claim that names the user")
	flags.StringVar(&oidc.UsernamePrefix, "oidc-username-prefix", "", `prefix of user names; "-" for none (default the issuer and "#", or none for the claim email)`)
	flags.StringVar(&oidc.GroupsClaim, "oidc-groups-claim", "", "claim that lists the user's groups")
	flags.StringVar(&oidc.GroupsPrefix, "oidc-groups-prefix", "", "prefix of group names")
}

func (f *serveFlags) serve(ctx context.Context) error {
	if f.verifyInterval < time.Second {
		return errors.New("--verify-interval must be 1s or more")
	}
	log := newLog()
	config, err := f.config()
	if err != nil {
		return err
	}
	azureCloud, err := azure.New(f.azure)
	if err != nil {
		return err
	}
	clouds := []infra.Cloud{aws.New(aws.Settings{Endpoint: os.Getenv("AWS_ENDPOINT_URL")}), azureCloud}
	h, err := hub.New(ctx, config, hub.Options{Namespace: f.namespace, LeaderElect: f.leaderElect, Clouds: clouds})
	if err != nil {
		return err
	}
	web, err := f.newServer(ctx, h, log)
	if err != nil {
		return err
	}
	if err := errors.Join(controller.Setup(h, f.verifyInterval), h.OnEveryReplica(web.Run)); err != nil {
		return err
	}
	log.Info("Starting", "version", version(), "hub", config.Host)
	for _, feature := range h.APIs.Off() {
		log.Warn(feature)
	}
	return h.Manager.Start(ctx)
}

func (f *serveFlags) newServer(ctx context.Context, h *hub.Hub, log *slog.Logger) (*server.Server, error) {
	reviewer, err := access.NewReviewer(ctx, h)
	if err != nil {
		return nil, err
	}
	web := f.web
	web.Log, web.SignIn.Tokens = log, reviewer
	web.REST = rest.Options{
		Catalog: &catalog.Service{Hub: h, Access: reviewer}, Clusters: &cluster.Service{Hub: h, Access: reviewer},
		Credentials: &credential.Service{Hub: h, Access: reviewer}, Hosting: &hosting.Service{Hub: h, Access: reviewer},
	}
	web.Console.Hub, web.Console.Log = h, log
	web.Console.Catalog, web.Console.Clusters, web.Console.Credentials = web.REST.Catalog, web.REST.Clusters, web.REST.Credentials
	if web.SignIn.OIDC.IssuerURL != "" {
		client, err := kubernetes.NewForConfigAndClient(h.Manager.GetConfig(), h.Manager.GetHTTPClient())
		if err != nil {
			return nil, err
		}
		sessions := session.NewStore(client, f.namespace, log)
		if err := h.Manager.Add(sessions); err != nil {
			return nil, err
		}
		web.SignIn.Sessions = sessions
	}
	return server.New(web)
}

// newLog sends the Kubernetes libraries' lines to the same place.
func newLog() *slog.Logger {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	slog.SetDefault(log)
	klog.SetSlogLogger(log)
	ctrllog.SetLogger(logr.FromSlogHandler(log.Handler()))
	return log
}
