package proof

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile makes path hold the pieces, or leaves it alone: a crash never leaves half a file.
func replaceFile(path string, pieces [][]byte) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	// os.CreateTemp would ignore the umask, and make a certificate that only its owner can read.
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".ringcheck-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if failed := (*fs.PathError)(nil); errors.As(err, &failed) {
		return failed.Err
	}
	defer func() {
		if err != nil {
			_ = file.Close()
			_ = os.Remove(file.Name())
		}
	}()
	if old != nil {
		// Some file systems keep no modes, and that is no reason to lose the certificate.
		_ = file.Chmod(old.Mode().Perm())
	}
	for _, piece := range pieces {
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
