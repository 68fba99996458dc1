// Package sarama stands in for the SDK's package of that name.
package sarama

type Config struct {
	Producer, Metadata struct{ Retry struct{ Max int } }
}

func NewConfig() *Config { return &Config{} }

type SyncProducer interface{ SendMessage(string) error }
