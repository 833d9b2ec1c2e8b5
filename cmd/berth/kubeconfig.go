package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// hubFlags find the hub as kubectl does: the flags, then KUBECONFIG, ~/.kube/config and the pod's service account.
type hubFlags struct {
	kubeconfig, context, namespace string
}

func (f *hubFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "path of the hub's kubeconfig")
	flags.StringVar(&f.context, "context", "", "name of the kubeconfig context to use")
	flags.StringVarP(&f.namespace, "namespace", "n", "berth", "Berth's own namespace")
}

func (f *hubFlags) config() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: f.context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no hub is configured: pass --kubeconfig, or set KUBECONFIG")
	}
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	config.QPS = -1 // the API server's priority and fairness does this better
	config.UserAgent = "berth/" + version()
	return config, nil
}
