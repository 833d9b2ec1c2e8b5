package main

import (
	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/k8s/install"
)

func newInstallCommand() *cobra.Command {
	var (
		hub              hubFlags
		render, crdsOnly bool
	)
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install Berth's CRD, service account and roles on a hub",
		Example: `  # Install, or upgrade
  berth install

  # Print the CRD alone, with no hub needed
  berth install --render --crds-only`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			objects, err := install.Manifests(install.Options{Namespace: hub.namespace, CRDsOnly: crdsOnly})
			if err != nil {
				return err
			}
			if render {
				return install.Render(cmd.OutOrStdout(), objects)
			}
			config, err := hub.config()
			if err != nil {
				return err
			}
			c, err := client.New(config, client.Options{})
			if err != nil {
				return err
			}
			return install.Apply(cmd.Context(), c, objects, cmd.OutOrStdout())
		},
	}
	hub.addTo(cmd.Flags())
	cmd.Flags().BoolVar(&render, "render", false, "print the manifests instead of applying them")
	cmd.Flags().BoolVar(&crdsOnly, "crds-only", false, "leave out everything but the CRD")
	return cmd
}
