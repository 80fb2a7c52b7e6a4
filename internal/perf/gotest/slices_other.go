//go:build !linux

package gotest

import (
	"context"
	"errors"
	"time"
)

func canSlice() bool { return false }

func inSlices(context.Context, []*run, time.Duration) error { return errors.ErrUnsupported }

func watch(*run) {}
