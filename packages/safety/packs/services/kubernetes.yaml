name: kubernetes
description: kubectl, Helm, GitOps tools and cluster managers. Deleting one pod or job by name passes.

programs:
  kubectl:
    names: [oc, k, kubecolor]
    aliases: { -n: --namespace }
    values: [--namespace, --context, --kubeconfig]
    harmless: [-h]
    subcommands:
      get|delete: { values: [-o, --output], extractor: pod-list }
      delete|drain|cordon|scale|patch|apply|replace|taint: &dry-run { harmless: [--dry-run] }
      delete|replace: { acts_with: --raw }
      rollout|adm: { subcommands: { undo|drain|cordon|taint: *dry-run } }
  microk8s: { subcommands: { kubectl: { wraps: { prefix: [kubectl] } } } }
  k3s: { subcommands: { kubectl: { wraps: { prefix: [kubectl] } } } }
  minikube: { subcommands: { kubectl: { wraps: { prefix: [kubectl] } } } }
  helm:
    names: [helm3]
    values: [-n, --namespace, --kube-context, --kubeconfig]
    commands: [uninstall|delete|del|un]
    harmless: [-h]
    subcommands: { uninstall|rollback|upgrade: { harmless: [--dry-run] } }
  argocd: { subcommands: { app: { subcommands: { sync: { harmless: [--dry-run] } } } } }
  flux: { subcommands: { uninstall: { harmless: [--dry-run] } } }

rules:
  - id: kubernetes.delete
    action: ask
    risk: danger
    reason: Deletes cluster resources and their data ({target}).
    instead: kubectl delete --dry-run=server -f manifest.yaml
    match:
      - program: kubectl
        subcommand: delete
        except: [delete pod|pods|po|job|jobs, delete pod/*|pods/*|po/*|job/*|jobs/* $]
      - program: kubectl
        subcommand: delete
        flags: --all|-A|--all-namespaces|-l|--selector|--force|--now|--grace-period=0
      # Plugins: `kubectl cnpg destroy`
      - { program: kubectl, subcommand: cnpg|minio|rabbitmq|directpv|kudo ** destroy|delete|uninstall }
      - { program: kubectl, subcommand: delete pod|pods|po|job|jobs, fact: unfiltered }
      - { program: kubectl, subcommand: delete, operands: pvc/*|pv/*|ns/*|namespace/*|deploy*/*|sts/*|statefulset*/* }
      - { program: kubectl, subcommand: apply|replace, flags: --prune|--force }
    examples:
      match:
        - kubectl delete ns staging
        - kubectl -n shop delete statefulset/db
        - kustomize build overlays/prod | kubectl delete -f -
        - oc delete pods --all
        - kubectl replace --force -f db.yaml
      pass: [kubectl -n shop delete pod web-5d8f, kubectl auth can-i delete pods, kubectl apply -f web.yaml]

  - id: kubernetes.take-offline
    action: ask
    risk: warning
    reason: Takes workloads or nodes out of service ({target}).
    instead: kubectl rollout restart deployment/NAME
    match:
      - {
          program: kubectl,
          subcommand:
            [drain|cordon, adm drain|cordon|prune, rollout undo, argo rollouts abort|undo, taint ** *:NoExecute],
        }
      - { program: kubectl, subcommand: scale, flags: --replicas=0 }
      - { program: kubectl, subcommand: patch, flags: '-p=*"replicas":0*|-p=*"replicas": 0*|-p=*"finalizers":null*' }
    examples:
      match:
        - kubectl drain node-3 --ignore-daemonsets
        - kubectl scale deploy/web --replicas=0
        - kubectl scale sts db --replicas 0
      pass: [kubectl uncordon node-3, kubectl scale deploy/web --replicas=3, kubectl rollout status deploy/web]

  - id: kubernetes.releases
    action: ask
    risk: danger
    reason: Removes, replaces or rolls back a deployed release ({target}).
    instead: helm uninstall RELEASE --dry-run
    match:
      - { program: helm, subcommand: uninstall|rollback }
      - { program: helm, subcommand: upgrade, flags: --force|--force-replace|--reset-values }
      - program: [helmfile, skaffold, kapp, kpt, tk, devspace, okteto]
        subcommand: [destroy|delete|prune|purge, live destroy]
      - program: [argocd, argo, flux, kn, tkn]
        subcommand: [delete|uninstall, "* delete|rm|rollback|delete-resource"]
      - { program: argocd, subcommand: app sync, flags: --prune|--force|--replace }
      - { program: [istioctl, linkerd, cilium], subcommand: [uninstall, x|experimental uninstall] }
    examples:
      match: [helm -n shop rollback web 3, helmfile -e prod destroy, argocd app delete shop, flux uninstall]
      pass: [helm upgrade --install web ./chart, helm repo remove bitnami, argocd app sync shop]

  - id: kubernetes.clusters
    action: ask
    risk: danger
    reason: Deletes or resets a cluster or its nodes ({target}).
    match:
      - { program: [eksctl, kind, minikube, clusterctl, rosa, vcluster, kwokctl], subcommand: delete|drain }
      - { program: kops, subcommand: delete, flags: -y|--yes }
      - { program: [k3d, rancher], subcommand: "* delete|rm" }
      - { program: [kubeadm, talosctl, k0s, k0sctl, microk8s, rke], subcommand: reset|remove|remove-node }
      - { program: [k3s-uninstall.sh, k3s-killall.sh, rke2-uninstall.sh] }
      - { program: kubectl, subcommand: config delete-* }
    examples:
      match: [eksctl delete cluster --name shop, sudo kubeadm reset -f, minikube delete --all]
      pass: [kind create cluster, kops delete cluster shop.example.com, minikube stop]
