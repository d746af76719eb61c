using UnityEngine;

namespace CoinRush
{
    [RequireComponent(typeof(Rigidbody))]
    public class Player : MonoBehaviour
    {
        [SerializeField] private float acceleration = 20f;
        [SerializeField] private float jumpImpulse = 5f;

        private Rigidbody body;

        private void Awake()
        {
            body = GetComponent<Rigidbody>();
        }

        private void FixedUpdate()
        {
            var steering = new Vector3(Input.GetAxis("Horizontal"), 0f, Input.GetAxis("Vertical"));
            body.AddForce(steering * acceleration);
            if (Input.GetKeyDown(KeyCode.Space))
            {
                body.AddForce(Vector3.up * jumpImpulse, ForceMode.Impulse);
            }
        }

        public PowerUpTimers PowerUps { get; } = new PowerUpTimers();

        private void Update()
        {
            PowerUps.Tick(Time.deltaTime);
        }
    }
}
