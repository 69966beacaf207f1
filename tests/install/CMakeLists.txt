trackmesh_shell_test(install test_install.sh)
trackmesh_shell_test(scripts test_scripts.sh)
