from dicpf.cli import main

raise SystemExit(main())
