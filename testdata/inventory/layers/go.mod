module example.com/layers

go 1.26

require (
	example.com/platform v1.0.0
	github.com/IBM/sarama v1.0.0
	github.com/aws/aws-sdk-go v1.0.0
	github.com/openai/openai-go/v3 v3.0.0
	github.com/redis/go-redis/v9 v9.0.0
	k8s.io/client-go v0.1.0
)

replace (
	example.com/platform => ./modules/platform
	github.com/IBM/sarama => ./modules/sarama
	github.com/aws/aws-sdk-go => ./modules/aws
	github.com/openai/openai-go/v3 => ./modules/openai
	github.com/redis/go-redis/v9 => ./modules/redis
	k8s.io/client-go => ./modules/clientgo
)
